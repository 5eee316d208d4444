//! Tests of the real binary, through its command line and its files.

mod cache;
mod class;
mod handins;
mod regrade;
mod shards;
mod slurm;
mod support;

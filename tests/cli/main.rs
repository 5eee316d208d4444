//! Tests of the real binary, through its command line and its files.

mod behaviours;
mod bundled;
mod kinds;
mod manifests;
mod processes;
mod sandbox;
mod setter;
mod support;
mod timing;
mod docs;
mod cache;
mod class;
mod handins;
mod regrade;
mod shards;
mod slurm;

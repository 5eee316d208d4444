//! Tests of the real binary, through its command line and its files.

mod behaviours;
mod bundled;
mod cache;
mod class;
mod docs;
mod encodings;
mod handins;
mod imports;
mod isolation;
mod kinds;
mod manifests;
mod packages_kattis;
mod packages_labels;
mod packages_polygon;
mod packages_support;
mod processes;
mod regrade;
mod sandbox;
mod setter;
mod shards;
mod slurm;
mod support;
mod teachers_marks;
mod timing;

//! Tests of the real binary, through its command line and its files.

mod packages_kattis;
mod packages_labels;
mod packages_polygon;
mod packages_support;
mod support;

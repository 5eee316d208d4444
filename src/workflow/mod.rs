//! A workflow for each larger command, and the steps that they share. Each takes plain options and returns a result.
//! None knows clap, or prints.

pub mod audit;
pub mod autograde;
pub mod check;
pub mod current;
pub mod doctor;
pub mod export;
pub mod grade;
pub mod gradebook;
pub mod handout;
pub mod interrupt;
pub mod limits;
pub mod mark;
pub mod options;
mod previous;
mod problem_names;
pub mod rerun;
mod rivals;
mod selection;
mod session;
pub mod shard;
pub mod similar;
pub mod slurm;
mod starter;
pub mod status;
pub mod stress;
mod today;
pub mod upload;
pub mod verify;
mod worklist;

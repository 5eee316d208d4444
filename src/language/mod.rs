//! How programs are built and started. The built-in languages are in `languages.toml`.

mod arrange;
mod build;
mod catalog;
mod contest;
mod definition;
mod executable;
mod first_release;
mod java;
mod recipe;
mod remedies;
mod script;
pub mod sources;
mod supplied;
mod toolchain;

pub use self::arrange::Setting;
pub use self::build::{Prebuilt, build_library, compile, precompile_header};
pub use self::catalog::Languages;
pub use self::definition::{Author, Definition, Language};
pub use self::executable::Executable;
pub use self::recipe::{BuildLimits, Recipe};
pub use self::supplied::{SOLUTION, classes_used_by, imported_by};
pub use self::toolchain::Toolchain;

//! The [`Engine`]: the workers, toolchains and cache that all work shares. It builds programs, and never prints.

mod builds;
mod closing;
mod first_use;
mod hello;
mod linker;
mod prebuilt;
mod probe;
mod progress;
mod state;
mod toolchains;

pub use self::builds::BuildLog;
pub use self::probe::NoSandbox;
pub use self::progress::{Event, Listener, Work};
pub use self::state::{Engine, Setup};
pub use self::toolchains::make_public;

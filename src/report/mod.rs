pub mod model;
pub mod overrides;
pub mod upload;

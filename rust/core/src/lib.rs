//! The rules of Rust Character, with no engine in them.

#![forbid(unsafe_code)]

pub mod animation;
pub mod ron_file;

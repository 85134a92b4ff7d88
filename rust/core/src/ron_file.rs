//! Reads and writes the RON files that users edit.

use std::fmt;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub const MAX_BYTES: usize = 1 << 20;
const MAX_NESTING: usize = 32;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// What is wrong with a file, and where.
#[derive(Debug, Clone, PartialEq)]
pub struct RonError {
    pub line: usize,
    /// The path to the field, such as `speeds.walk`. Empty outside any field.
    pub field: String,
    pub cause: String,
}

impl fmt::Display for RonError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}", self.line)?;
        if !self.field.is_empty() {
            write!(formatter, ", field `{}`", self.field)?;
        }
        write!(formatter, ": {}", self.cause)
    }
}

impl std::error::Error for RonError {}

/// An optional value is written bare, without `Some(...)`.
fn options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .with_recursion_limit(MAX_NESTING)
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, RonError> {
    if text.len() > MAX_BYTES {
        let cause = format!("the file is larger than {MAX_BYTES} bytes");
        return Err(RonError { line: 1, field: String::new(), cause });
    }
    // The parser refuses a last comment that has no line break after it.
    let text = format!("{}\n", text.trim_start_matches(BYTE_ORDER_MARK));
    let located = |error: ron::error::SpannedError, field: String| RonError {
        line: error.span.end.line.min(text.lines().count()),
        field,
        cause: error.code.to_string(),
    };
    let mut reader = ron::Deserializer::from_str_with_options(&text, &options())
        .map_err(|error| located(error, String::new()))?;
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let field = error.path().to_string().trim_end_matches(['.', '?']).to_owned();
        located(reader.span_error(error.into_inner()), field)
    })?;
    reader.end().map_err(|error| located(reader.span_error(error), String::new()))?;
    Ok(value)
}

pub fn to_text<T: Serialize>(value: &T) -> Result<String, ron::Error> {
    Ok(options().to_string_pretty(value, PrettyConfig::new().new_line("\n"))? + "\n")
}

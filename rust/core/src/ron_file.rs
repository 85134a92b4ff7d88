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

/// UTF-8, or UTF-16 with a byte order mark, as Windows saves it. The engine's strings cannot hold a NUL.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace('\0', "\u{fffd}")
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, RonError> {
    parse_within(text, MAX_BYTES)
}

pub fn parse_within<T: DeserializeOwned>(text: &str, max_bytes: usize) -> Result<T, RonError> {
    if text.len() > max_bytes {
        let cause = format!("the file is larger than {max_bytes} bytes");
        return Err(RonError { line: 1, field: String::new(), cause });
    }
    if text.chars().take(2).any(|letter| letter == char::REPLACEMENT_CHARACTER) {
        let cause =
            "it is not UTF-8 text, and may be UTF-16 with no byte order mark. Save it as UTF-8".into();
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Example {
        name: String,
        height: Option<f32>,
        children: Vec<Example>,
    }

    fn error_in(text: &str) -> RonError {
        parse::<Example>(text).unwrap_err()
    }

    #[test]
    fn a_file_as_people_save_it_reads_like_a_clean_one() {
        let clean = parse::<Example>("(name: \"Åsa\", height: 1.5)").unwrap();
        let untidy = "\u{feff}// Top.\r\n(\r\n  name: \"Åsa\", /* why */\r\n  height: 1.5,\r\n) // End.";
        assert_eq!(parse(untidy), Ok(Example { name: "Åsa".into(), height: Some(1.5), children: vec![] }));
        assert_eq!(parse(&to_text(&clean).unwrap()), Ok(clean));
    }

    #[test]
    fn an_error_names_its_line_and_field() {
        let wrong_type = error_in("(\r\n  children: [\r\n    (height: \"tall\"),\r\n  ],\r\n)");
        assert_eq!((wrong_type.line, wrong_type.field.as_str()), (3, "children[0].height"));
        let misspelt = error_in("(\n  hieght: 2,\n)");
        assert_eq!(misspelt.line, 2);
        assert!(misspelt.to_string().contains("hieght"), "{misspelt}");
        assert_eq!(error_in("()\n\nextra").line, 3);
        assert_eq!(error_in("").to_string().split(':').next(), Some("line 1"));
    }

    #[test]
    fn a_huge_or_deep_file_is_refused() {
        assert!(error_in(&" ".repeat(MAX_BYTES + 1)).cause.contains("larger"));
        assert!(error_in(&"(children: [".repeat(10_000)).cause.contains("recursion"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_error_is_always_on_a_line_of_the_file(text in "[(\\[\\]),:\"/*\n a-z0-9é]{0,40}") {
            if let Err(error) = parse::<Example>(&text) {
                prop_assert!((1..=text.matches('\n').count() + 1).contains(&error.line));
            }
        }
    }
}

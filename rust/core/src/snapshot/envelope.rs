//! Turns a value into bytes that say what they hold and show any damage: a tag, a version, postcard, a CRC.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub const MAX_BYTES: usize = 1 << 16;

/// A kind of saved data. Postcard stores no field names, so any change to its struct needs a new version.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// Tells it from the other kinds.
    pub tag: u8,
    pub version: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    TooLarge,
    Damaged,
    OtherKind,
    Newer { version: u8 },
    BadValue,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge => write!(formatter, "it is larger than {MAX_BYTES} bytes"),
            Self::Damaged => write!(formatter, "it is damaged or cut short"),
            Self::OtherKind => write!(formatter, "it was saved by another kind of node"),
            Self::Newer { version } => {
                write!(formatter, "it is in format {version}, of a newer Rust Character")
            }
            Self::BadValue => write!(formatter, "it holds NaN, infinity or another impossible value"),
        }
    }
}

impl std::error::Error for Refusal {}

impl Format {
    pub fn encode(self, value: &impl Serialize) -> Result<Vec<u8>, Refusal> {
        let mut bytes =
            postcard::to_extend(value, vec![self.tag, self.version]).map_err(|_| Refusal::BadValue)?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        if bytes.len() > MAX_BYTES { Err(Refusal::TooLarge) } else { Ok(bytes) }
    }

    /// Store floats as `Number` and `Vector`, and NaN and infinity are refused too.
    pub fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, Refusal> {
        if bytes.len() > MAX_BYTES {
            return Err(Refusal::TooLarge);
        }
        let intact =
            bytes.split_last_chunk().filter(|(rest, sum)| crc32fast::hash(rest).to_le_bytes() == **sum);
        let Some((&[tag, version, ref body @ ..], _)) = intact else { return Err(Refusal::Damaged) };
        if tag != self.tag {
            return Err(Refusal::OtherKind);
        }
        if version > self.version {
            return Err(Refusal::Newer { version });
        }
        match postcard::take_from_bytes(body) {
            Ok((value, [])) if version == self.version => Ok(value),
            Err(postcard::Error::SerdeDeCustom) => Err(Refusal::BadValue),
            _ => Err(Refusal::Damaged),
        }
    }
}

//! Turns a value into bytes that say what they hold and show any damage: a tag, a version, postcard, a CRC.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub const MAX_BYTES: usize = 1 << 16;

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

/// One version of a kind of saved data. Postcard stores no field names, so a struct that has been released is never
/// changed: it stays as the `Previous` of a new one, and `From` migrates it.
pub trait Saved: Serialize + DeserializeOwned {
    /// Tells it from the other kinds.
    const TAG: u8;
    const VERSION: u8;
    /// `Self` for version 1.
    type Previous: Saved + Into<Self>;

    /// Store floats as `Number` and `Vector`, and NaN and infinity are refused before this is asked.
    fn is_possible(&self) -> bool;

    fn to_bytes(&self) -> Result<Vec<u8>, Refusal> {
        const {
            assert!(
                Self::VERSION == 1 || Self::VERSION == Self::Previous::VERSION + 1,
                "old saves need a migration"
            )
        };
        let mut bytes = vec![Self::TAG, Self::VERSION];
        postcard::to_extend(self, &mut bytes).map_err(|_| Refusal::BadValue)?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        if bytes.len() > MAX_BYTES { Err(Refusal::TooLarge) } else { Ok(bytes) }
    }

    /// Reads this version and every earlier one.
    fn from_bytes(bytes: &[u8]) -> Result<Self, Refusal> {
        if bytes.len() > MAX_BYTES {
            return Err(Refusal::TooLarge);
        }
        let intact =
            bytes.split_last_chunk().filter(|(rest, sum)| crc32fast::hash(rest).to_le_bytes() == **sum);
        let Some((&[tag, version @ 1..=u8::MAX, ref body @ ..], _)) = intact else {
            return Err(Refusal::Damaged);
        };
        let value = match postcard::take_from_bytes(body) {
            _ if tag != Self::TAG => Err(Refusal::OtherKind),
            _ if version > Self::VERSION => Err(Refusal::Newer { version }),
            _ if version < Self::VERSION => Self::Previous::from_bytes(bytes).map(Into::into),
            Ok((value, [])) => Ok(value),
            Err(postcard::DeserializerError::Custom(_)) => Err(Refusal::BadValue),
            _ => Err(Refusal::Damaged),
        };
        Some(value?).filter(Self::is_possible).ok_or(Refusal::BadValue)
    }
}

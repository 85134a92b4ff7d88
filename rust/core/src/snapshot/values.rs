//! Stored values that are exact, short in the common cases, and finite when read.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Refusal;

/// Its bits are stored in reverse, as a varint, so that zero takes one byte and a round number two or three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub struct Number(pub f32);

impl From<Number> for u32 {
    fn from(number: Number) -> Self {
        number.0.to_bits().reverse_bits()
    }
}

impl TryFrom<u32> for Number {
    type Error = Refusal;

    fn try_from(bits: u32) -> Result<Self, Refusal> {
        let number = f32::from_bits(bits.reverse_bits());
        number.is_finite().then_some(Self(number)).ok_or(Refusal::BadValue)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Shape", try_from = "Shape")]
pub struct Vector(pub Vec3);

#[derive(Serialize, Deserialize)]
enum Shape {
    Zero,
    Up,
    Level(f32, f32),
    Any(f32, f32, f32),
}

impl From<Vector> for Shape {
    fn from(Vector(Vec3 { x, y, z }): Vector) -> Self {
        // By the bits, since the sign of a zero decides which way a half turn goes.
        match [x, y, z].map(f32::to_bits) {
            [0, 0, 0] => Self::Zero,
            [0, _, 0] if y == 1.0 => Self::Up,
            [_, 0, _] => Self::Level(x, z),
            _ => Self::Any(x, y, z),
        }
    }
}

impl TryFrom<Shape> for Vector {
    type Error = Refusal;

    fn try_from(shape: Shape) -> Result<Self, Refusal> {
        let vector = match shape {
            Shape::Zero => Vec3::ZERO,
            Shape::Up => Vec3::Y,
            Shape::Level(x, z) => Vec3::new(x, 0.0, z),
            Shape::Any(x, y, z) => Vec3::new(x, y, z),
        };
        vector.length().is_finite().then_some(Self(vector)).ok_or(Refusal::BadValue)
    }
}

/// Up to eight booleans in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flags<const COUNT: usize>(u8);

impl<const COUNT: usize> Flags<COUNT> {
    pub fn pack(flags: [bool; COUNT]) -> Self {
        Self(flags.iter().rev().fold(0, |bits, flag| bits << 1 | u8::from(*flag)))
    }

    pub fn unpack(self) -> [bool; COUNT] {
        std::array::from_fn(|index| self.0 >> index & 1 == 1)
    }
}

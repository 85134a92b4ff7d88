//! The binary chunk of a GLB, and the accessors that describe it.

use serde_json::{Value, json};

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const ALIGNMENT: usize = 4;

/// What the data is for, which glTF wants to know of a mesh's data.
#[derive(Clone, Copy)]
pub enum Usage {
    Vertices = 34962,
    Indices = 34963,
}

#[derive(Default)]
pub struct Buffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
}

impl Buffer {
    /// Adds an accessor and returns its index, as `joints` and `indices` do.
    pub fn floats<const N: usize>(
        &mut self,
        items: impl Iterator<Item = [f32; N]>,
        usage: Option<Usage>,
    ) -> usize {
        let items: Vec<_> = items.collect();
        let bytes = items.as_flattened().iter().flat_map(|value| value.to_le_bytes());
        let index = self.add(bytes, FLOAT, N, items.len(), usage);
        // Positions and key times must state their bounds.
        if matches!((N, usage), (1, _) | (3, Some(Usage::Vertices))) {
            let bound = |pick: fn(f32, f32) -> f32| -> Value {
                (0..N).map(|axis| items.iter().map(|item| item[axis]).reduce(pick)).collect()
            };
            self.accessors[index]["min"] = bound(f32::min);
            self.accessors[index]["max"] = bound(f32::max);
        }
        index
    }

    pub fn joints(&mut self, joints: &[[u8; 4]]) -> usize {
        self.add(joints.as_flattened().iter().copied(), UNSIGNED_BYTE, 4, joints.len(), Some(Usage::Vertices))
    }

    pub fn indices(&mut self, indices: &[u16]) -> usize {
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes());
        self.add(bytes, UNSIGNED_SHORT, 1, indices.len(), Some(Usage::Indices))
    }

    /// Adds bytes that no accessor describes, and returns their view's index.
    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>, usage: Option<Usage>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start});
        if let Some(usage) = usage {
            view["target"] = json!(usage as u32);
        }
        self.bytes.resize(self.bytes.len().next_multiple_of(ALIGNMENT), 0);
        self.views.push(view);
        self.views.len() - 1
    }

    fn add(
        &mut self,
        bytes: impl Iterator<Item = u8>,
        component: u32,
        width: usize,
        count: usize,
        usage: Option<Usage>,
    ) -> usize {
        let view = self.view(bytes, usage);
        let shape = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        self.accessors
            .push(json!({"bufferView": view, "componentType": component, "count": count, "type": shape}));
        self.accessors.len() - 1
    }
}

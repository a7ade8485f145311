//! A building as one self-contained glTF 2.0 file, with a material for each colour. One cell is one unit.

use std::collections::BTreeMap;

use base64::Engine;
use serde_json::{Value, json};

use crate::wfc::{Colour, Quad};

const FLOAT: u32 = 5_126;
const ARRAY_BUFFER: u32 = 34_962;

/// `None` if there is nothing to show, since glTF has no empty mesh.
pub fn to_text(name: &str, quads: &[Quad]) -> Option<String> {
    // By colour: the positions and the normals of its triangles.
    let mut parts: BTreeMap<Colour, [Vec<[f32; 3]>; 2]> = BTreeMap::new();
    for quad in quads {
        let [positions, normals] = parts.entry(quad.colour).or_default();
        let corners: &[usize] = if quad.corners[2] == quad.corners[3] { &[0, 1, 2] } else { &[0, 1, 2, 0, 2, 3] };
        positions.extend(corners.iter().map(|&corner| quad.corners[corner]));
        normals.resize(positions.len(), quad.normal());
    }
    let (mut bytes, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for vectors in parts.values().flatten() {
        let bound = |pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| vectors.iter().map(|own| own[axis]).reduce(pick).map(f64::from))
        };
        let (count, min, max) = (vectors.len(), bound(f32::min), bound(f32::max));
        accessors.push(json!({"bufferView": views.len(), "componentType": FLOAT, "type": "VEC3", "count": count, "min": min, "max": max}));
        views.push(json!({"buffer": 0, "byteOffset": bytes.len(), "byteLength": count * 12, "target": ARRAY_BUFFER}));
        bytes.extend(vectors.iter().flatten().flat_map(|part| part.to_le_bytes()));
    }
    let primitives = (0..parts.len())
        .map(|part| json!({"attributes": {"POSITION": part * 2, "NORMAL": part * 2 + 1}, "material": part}));
    let uri = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes));
    let document = json!({
        "asset": {"version": "2.0", "generator": "Wavewright"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "mesh": 0}],
        "meshes": [{"primitives": Vec::from_iter(primitives)}],
        "materials": Vec::from_iter(parts.keys().copied().map(material)),
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": bytes.len(), "uri": uri}],
    });
    (!quads.is_empty()).then(|| document.to_string())
}

/// glTF's colour factors are linear, and ours are sRGB.
fn material(colour: Colour) -> Value {
    let linear = |part: f64| if part <= 0.04045 { part / 12.92 } else { libm::pow((part + 0.055) / 1.055, 2.4) };
    let [red, green, blue] = colour.0.map(|part| linear(f64::from(part) / 255.0).min(1.0));
    json!({"name": String::from(colour), "pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0}})
}

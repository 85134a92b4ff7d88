//! Array and dictionary properties that take both typed and untyped values, as the engine's own do. GDScript converts one
//! only where it knows the property's type, and gdext panics on the other kind.

use godot::meta::Element;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::{BuiltinExport, SimpleVar};

#[derive(Debug)]
pub struct List<T: Element>(pub Array<T>);

impl<T: Element> Default for List<T> {
    fn default() -> Self {
        Self(Array::new())
    }
}

impl<T: Element> Clone for List<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Element> GodotConvert for List<T> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> ToGodot for List<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone().upcast_any_array()
    }
}

impl<T: Element> FromGodot for List<T> {
    fn try_from_godot(array: AnyArray) -> Result<Self, ConvertError> {
        let copy =
            |array: AnyArray| array.iter_shared().map(|element| element.try_to_relaxed::<T>()).collect();
        array.try_cast_array().or_else(copy).map(Self)
    }
}

impl<T: Element> SimpleVar for List<T> {}
impl<T: Element> Export for List<T> {}
impl<T: Element> BuiltinExport for List<T> {}

#[derive(Debug, Clone, Default)]
pub struct Map(pub VarDictionary);

impl GodotConvert for Map {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        VarDictionary::godot_shape()
    }
}

impl ToGodot for Map {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyDictionary {
        self.0.clone().upcast_any_dictionary()
    }
}

impl FromGodot for Map {
    fn try_from_godot(entries: AnyDictionary) -> Result<Self, ConvertError> {
        Ok(Self(entries.try_cast_var_dictionary().unwrap_or_else(|typed| {
            let mut copy = VarDictionary::new();
            typed.iter_shared().for_each(|(key, value)| copy.set(&key, &value));
            copy
        })))
    }
}

impl SimpleVar for Map {}
impl Export for Map {}
impl BuiltinExport for Map {}

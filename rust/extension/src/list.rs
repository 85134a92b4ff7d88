//! A typed array property that also takes an untyped array, as the engine's own do. GDScript converts one only where it
//! knows the property's type.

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

//! Turns one of the core's lists of settings into a class with inspector properties.

use godot::builtin::GString;
use godot::obj::EngineBitfield;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};
use rust_character_core::actions::Footwork;
use rust_character_core::settings::camera::CameraMode;
use rust_character_core::settings::device::Device;
use rust_character_core::settings::movement::MovementPlane;
use rust_character_core::settings::{Choice, Limits, Value};

/// A setting's type as GDScript sees it.
pub trait Exported: Value {
    type Engine;
    fn export(self) -> Self::Engine;
    fn import(value: Self::Engine) -> Option<Self>;
}

macro_rules! exported_as_is {
    ($($type:ty),+) => {$(
        impl Exported for $type {
            type Engine = Self;
            fn export(self) -> Self {
                self
            }
            fn import(value: Self) -> Option<Self> {
                Some(value)
            }
        }
    )+};
}

macro_rules! exported_by_index {
    ($($type:ty),+) => {$(
        impl Exported for $type {
            type Engine = i32;
            fn export(self) -> i32 {
                self.index() as i32
            }
            fn import(value: i32) -> Option<Self> {
                Self::ALL.get(usize::try_from(value).ok()?).copied()
            }
        }
    )+};
}

exported_as_is!(bool, f32, i32);
exported_by_index!(CameraMode, Device, Footwork, MovementPlane);

pub type Engine<T> = <T as Exported>::Engine;

pub fn checked<T: Exported>(name: &str, value: T::Engine, limits: Limits) -> Result<T, String> {
    let last = T::CHOICES.len().saturating_sub(1);
    let value = T::import(value)
        .ok_or_else(|| format!("`{name}` has no such choice. Use 0 to {last}: {}.", T::CHOICES.join(", ")))?;
    value.check(name, limits).map(|()| value)
}

pub fn choice_labels<T: Value>() -> String {
    let words = |choice: &&str| GString::from(*choice).capitalize().to_string();
    T::CHOICES.iter().map(words).collect::<Vec<_>>().join(",")
}

/// Gives the inspector a setting's choices, or its range and unit.
pub fn hint<T: Exported>(property: &mut PropertyInfo, Limits { least, usual_most, unit }: Limits) {
    let (hint, text) = if !T::CHOICES.is_empty() {
        (PropertyHint::ENUM, choice_labels::<T>())
    } else if let Some(per) = unit.strip_prefix("rad") {
        let [least, most] = [least, usual_most].map(f32::to_degrees);
        (PropertyHint::RANGE, format!("{least},{most},0.001,or_greater,radians_as_degrees,suffix:°{per}"))
    } else if usual_most > least {
        let step = if property.variant_type == godot::builtin::VariantType::INT { 1.0 } else { 0.0001 };
        (PropertyHint::RANGE, format!("{least},{usual_most},{step},or_greater,suffix:{unit}"))
    } else {
        return;
    };
    property.hint_info.hint = hint;
    property.hint_info.hint_string = text.as_str().into();
}

/// Takes a property out of the inspector. It is still saved.
pub fn hide(property: &mut PropertyInfo) {
    property.usage = property.usage.without(PropertyUsageFlags::EDITOR);
}

/// Declares a class with a property for each setting, kept in its `settings` field. The class supplies
/// `initial_settings(base)`, `shown_settings()`, `applies(name)` and `report(problem)`. gdext wants all
/// properties, their accessors and the signals in one struct and one `impl` block, so the class's own are passed through.
/// `forward` makes the accessors of properties that its parts keep, and a part named in the header is made from the base.
macro_rules! class_with_settings {
    (
        {
            $(#[$($meta:tt)*])*
            pub struct $class:ident($base:ident, $settings:ident $(, $part:ident: $part_type:ident)?) { $($fields:tt)* }
            $(forward { $($forwarded:ident: $forwarded_type:ty => $($place:ident).+,)* })?
            impl { $($items:tt)* }
        }
        $($([$group:tt $($prefix:tt)?])? $(#[doc = $doc:tt])+
            $name:ident: $type:ident = $default:expr $(, $least:literal to $most:literal $unit:literal)?;)+
    ) => { pastey::paste! {
        #[derive(GodotClass)]
        $(#[$($meta)*])*
        #[class(base = $base, init, tool)]
        pub struct $class {
            $($fields)*
            #[init(val = Self::initial_settings(base_param.to_init_gd()))]
            settings: $settings,
            $(#[init(val = $part_type::new(base_param.to_init_gd()))] $part: $part_type,)?
            /// Each is reported once, as a script may give it another bad value in every frame.
            refused_settings: std::collections::BTreeSet<&'static str>,
            base: Base<$base>,
            $(
                $(#[export_group(name = $group $(, prefix = $prefix)?)])?
                $(#[doc = $doc])+
                #[export]
                #[var(get, set)]
                $name: PhantomVar<$crate::settings::Engine<$type>>,
            )+
        }

        #[godot_api]
        impl $class {
            $(
                #[func]
                pub fn [<get_ $name>](&self) -> $crate::settings::Engine<$type> {
                    $crate::settings::Exported::export(self.shown_settings().$name)
                }

                #[func]
                fn [<set_ $name>](&mut self, value: $crate::settings::Engine<$type>) {
                    match $crate::settings::checked(stringify!($name), value, $settings::limits(stringify!($name))) {
                        Ok(value) => self.settings.$name = value,
                        Err(problem) if self.refused_settings.insert(stringify!($name)) => {
                            self.report(format!("{problem} It keeps its old value."))
                        }
                        Err(_) => {}
                    }
                }
            )+

            $($(
                #[func]
                pub fn [<get_ $forwarded>](&self) -> $forwarded_type {
                    Clone::clone(&self.$($place).+)
                }

                #[func]
                pub fn [<set_ $forwarded>](&mut self, value: $forwarded_type) {
                    self.$($place).+ = value;
                }
            )*)?

            $($items)*
        }

        impl $class {
            fn hint_setting(&self, property: &mut godot::register::info::PropertyInfo) {
                let name = property.property_name.to_string();
                if !self.applies(&name) {
                    $crate::settings::hide(property);
                }
                match name.as_str() {
                    $(stringify!($name) => $crate::settings::hint::<$type>(property, $settings::limits(&name)),)+
                    _ => {}
                }
            }
        }
    }};
}

pub(crate) use class_with_settings;

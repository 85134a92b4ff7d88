//! Settings are declared once, in a list that a macro hands to whoever needs it: the core makes a struct
//! with defaults, limits and a RON form from it, and the extension makes inspector properties.

pub mod camera;
pub mod device;
pub mod movement;

/// No setting may be larger than this, which keeps every product of settings finite.
pub const LARGEST: f32 = 10_000.0;

/// What the inspector offers for a setting. Only `least` and [`LARGEST`] are enforced.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub least: f32,
    pub usual_most: f32,
    pub unit: &'static str,
}

/// A type that a setting can have.
pub trait Value: Copy {
    /// The names of the choices, if it is one of several.
    const CHOICES: &'static [&'static str] = &[];

    /// The value as a number, if it has limits.
    fn magnitude(self) -> Option<f32> {
        None
    }

    fn check(self, name: &str, limits: Limits) -> Result<(), String> {
        match self.magnitude() {
            Some(value) if !(limits.least..=LARGEST).contains(&value) => {
                Err(format!("`{name}` cannot be {value}. Use a number from {} to {LARGEST}.", limits.least))
            }
            _ => Ok(()),
        }
    }
}

impl Value for bool {}

impl Value for f32 {
    fn magnitude(self) -> Option<f32> {
        Some(self)
    }
}

impl Value for i32 {
    fn magnitude(self) -> Option<f32> {
        Some(self as f32)
    }
}

/// A setting that is one of several named choices.
pub trait Choice: Value + PartialEq + 'static {
    const ALL: &'static [Self];

    fn index(self) -> usize {
        Self::ALL.iter().position(|choice| *choice == self).unwrap_or_default()
    }

    fn lower_name(self) -> String {
        Self::CHOICES[self.index()].to_lowercase()
    }

    /// The choice with this name, in any letter case and with or without underscores.
    fn named(name: &str) -> Result<Self, String> {
        let wanted = name.replace('_', "");
        let found = Self::CHOICES.iter().position(|choice| choice.eq_ignore_ascii_case(&wanted));
        found
            .map(|index| Self::ALL[index])
            .ok_or_else(|| format!("\"{name}\" is not one of {}.", Self::CHOICES.join(", ")))
    }
}

/// Declares an enum that is a [`Choice`].
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$variant_meta])* $variant),+ }

        impl $crate::settings::Value for $name {
            const CHOICES: &'static [&'static str] = &[$(stringify!($variant)),+];
        }

        impl $crate::settings::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
        }
    };
}

/// Makes the core's struct from a list of settings.
macro_rules! settings_struct {
    (
        { $(#[$meta:meta])* $settings:ident }
        $($([$group:literal $($prefix:literal)?])? $(#[doc = $doc:literal])+
            $name:ident: $type:ident = $default:expr $(, $least:literal to $most:literal $unit:literal)?;)+
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $settings { $($(#[doc = $doc])+ pub $name: $type),+ }

        impl Default for $settings {
            fn default() -> Self {
                Self { $($name: $default),+ }
            }
        }

        impl $settings {
            pub fn limits(name: &str) -> $crate::settings::Limits {
                match name {
                    $($(stringify!($name) => {
                        $crate::settings::Limits { least: $least, usual_most: $most, unit: $unit }
                    })?)+
                    _ => $crate::settings::Limits::default(),
                }
            }

            /// The first value that is out of its limits, with the fix.
            pub fn check(&self) -> Result<(), String> {
                $($crate::settings::Value::check(self.$name, stringify!($name), Self::limits(stringify!($name)))?;)+
                Ok(())
            }
        }
    };
}

pub(crate) use {choice, settings_struct};

#[cfg(test)]
mod tests {
    use super::camera::CameraSettings;
    use super::movement::Settings;

    #[test]
    fn defaults_are_within_limits() {
        assert_eq!(Settings::default().check(), Ok(()));
        assert_eq!(CameraSettings::default().check(), Ok(()));
    }

    #[test]
    fn a_bad_number_is_named_with_its_limits() {
        for bad in [f32::NAN, f32::INFINITY, -1.0, 1e9] {
            let problem = Settings { jump_height: bad, ..Settings::default() }.check().unwrap_err();
            assert!(problem.contains("jump_height") && problem.contains("0 to 10000"), "{problem}");
        }
    }
}

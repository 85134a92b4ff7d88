//! Lets the library start in an export template that was built without some of the engine's modules.
//!
//! gdext looks up every method of every engine class as it starts, and panics if one is missing. So it is given the engine's
//! interface with two functions changed, which fill such gaps. Code that uses an optional class must check that it exists.

use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::sync::OnceLock;

use godot::prelude::*;
use godot::sys::{
    self, GDExtensionClassCreationInfo4 as ClassInfo, GDExtensionClassLibraryPtr as Library,
    GDExtensionConstStringNamePtr as Name, GDExtensionInterfaceFunctionPtr as Function,
    GDExtensionInterfaceGetProcAddress as FindFunction, GDExtensionMethodBindPtr as Method,
};

type FindMethod = unsafe extern "C" fn(Name, Name, i64) -> Method;
type RegisterClass = unsafe extern "C" fn(Library, Name, Name, *const ClassInfo);
type AnyFunction = unsafe extern "C" fn();

/// A method of Object that takes nothing, gives nothing and changes nothing, and the hash of that signature.
const STAND_IN: (&str, i64) = ("notify_property_list_changed", 3218959716);

static FIND_FUNCTION: OnceLock<unsafe extern "C" fn(*const c_char) -> Function> = OnceLock::new();
static FIND_METHOD: OnceLock<FindMethod> = OnceLock::new();
static REGISTER_CLASS: OnceLock<RegisterClass> = OnceLock::new();

/// What gdext gets in place of the engine's own look-up of its interface.
pub fn fill_gaps(engine: FindFunction) -> FindFunction {
    FIND_FUNCTION.set(engine?).ok();
    Some(find_function)
}

unsafe extern "C" fn find_function(name: *const c_char) -> Function {
    // SAFETY: the name is a C string, and each function has the type that the engine's header gives for that name.
    unsafe {
        let own = FIND_FUNCTION.get()?(name)?;
        Some(match CStr::from_ptr(name).to_bytes() {
            b"classdb_get_method_bind" => {
                FIND_METHOD.set(transmute::<AnyFunction, FindMethod>(own)).ok();
                transmute::<FindMethod, AnyFunction>(find_method)
            }
            b"classdb_register_extension_class4" => {
                REGISTER_CLASS.set(transmute::<AnyFunction, RegisterClass>(own)).ok();
                transmute::<RegisterClass, AnyFunction>(register_class)
            }
            _ => own,
        })
    }
}

unsafe extern "C" fn find_method(class: Name, method: Name, hash: i64) -> Method {
    let Some(find) = FIND_METHOD.get() else { return std::ptr::null() };
    // SAFETY: the names outlive the calls.
    unsafe {
        // The engine would print an error for each method of a missing class.
        let found = exists(class).then(|| find(class, method, hash)).filter(|found| !found.is_null());
        found.unwrap_or_else(|| {
            find(Object::class_id().string_sys(), StringName::from(STAND_IN.0).string_sys(), STAND_IN.1)
        })
    }
}

/// A class whose base is missing is never used, and is registered as a plain object.
unsafe extern "C" fn register_class(library: Library, class: Name, base: Name, info: *const ClassInfo) {
    let Some(register) = REGISTER_CLASS.get() else { return };
    // SAFETY: the arguments are gdext's own, or a name that lives as long as the library.
    unsafe {
        register(library, class, if exists(base) { base } else { Object::class_id().string_sys() }, info)
    }
}

unsafe fn exists(class: Name) -> bool {
    // SAFETY: gdext has loaded the interface before it calls either function.
    !unsafe { sys::interface_fn!(classdb_get_class_tag)(class) }.is_null()
}

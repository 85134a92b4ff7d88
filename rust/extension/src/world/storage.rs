//! What the nodes of a game share: lists, caches and scratch buffers, with one value of each type.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

type Values = Vec<(TypeId, Rc<dyn Any>)>;

thread_local! {
    /// A thread ends after the engine does, so only `clear` may drop these.
    static VALUES: ManuallyDrop<RefCell<Values>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// The value of this type, for a part that uses it often and keeps it.
pub fn shared<T: Default + 'static>() -> Rc<RefCell<T>> {
    VALUES.with(|values| {
        let known =
            values.borrow().iter().find(|(id, _)| *id == TypeId::of::<T>()).map(|(_, value)| value.clone());
        known.and_then(|value| value.downcast().ok()).unwrap_or_else(|| {
            let value = Rc::new(RefCell::new(T::default()));
            values.borrow_mut().push((TypeId::of::<T>(), value.clone()));
            value
        })
    })
}

/// `run` must not call a script, which could ask for the same value.
pub fn with<T: Default + 'static, R>(run: impl FnOnce(&mut T) -> R) -> R {
    run(&mut shared::<T>().borrow_mut())
}

/// Lets go of the engine's objects before it shuts down.
pub fn clear() {
    drop(VALUES.with(|values| values.take()));
}

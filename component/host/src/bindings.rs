//! The types of `wit/`.

wasmtime::component::bindgen!({ path: "../../wit", world: "athena", exports: { default: async } });

pub use exports::athena::techlead::tools as types;

/// Lets a caller write `..Default::default()` for the arguments that it leaves out.
macro_rules! empty {
    ($name:ident: $($field:ident),*) => {
        impl Default for types::$name {
            fn default() -> Self {
                Self { $($field: Default::default()),* }
            }
        }
    };
}

macro_rules! error {
    ($($kind:ident),*) => {
        impl types::Error {
            /// The cause and, where there is one, the fix.
            pub fn message(&self) -> &str {
                let ($(Self::$kind(message))|*) = self;
                message
            }
        }
    };
}

include!("generated.rs");

//! Named numbers, such as metrics, that are handed over as a row.

/// Declares a struct of numbers. A field's name is its column's, so the two cannot drift apart.
macro_rules! columns {
    ($(#[$about:meta])* $name:ident { $($(#[$about_field:meta])* $field:ident),+ $(,)? }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name {
            $($(#[$about_field])* pub $field: f64),+
        }

        impl $name {
            pub const NAMES: &[&str] = &[$(stringify!($field)),+];

            /// Moves the numbers into the next cells of `row`.
            pub fn write(self, row: &mut &mut [f64]) {
                let cells = row.split_off_mut(..Self::NAMES.len()).expect("a cell for each name");
                cells.copy_from_slice(&[$(self.$field),+]);
            }
        }
    };
}

pub(crate) use columns;

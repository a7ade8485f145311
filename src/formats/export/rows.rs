//! How a row of the model becomes one of the export: in the export's units, and with every field.

use crate::model::effects::Zone;
use crate::model::{Field, Project, Units};

pub struct Context<'a> {
    pub units: &'a Units,
    /// Abilities name a zone by its place here.
    pub zones: Vec<&'a Zone>,
}

impl<'a> Context<'a> {
    pub fn of(project: &'a Project) -> Self {
        Self { units: &project.units, zones: project.zones(&project.levels) }
    }
}

/// A struct that copies these fields from a row of the model, and works out the rest.
macro_rules! exported {
    (
        $name:ident of $model:ty, |$row:ident, $context:ident| [$($copied:ident: $kind:ty),*] [$($number:ident)*]
        {$($(#[$mark:meta])* $derived:ident: $type:ty = $value:expr),*}
    ) => {
        #[derive(Serialize, JsonSchema)]
        pub(super) struct $name {
            $($copied: $kind,)*
            $($number: f64,)*
            $($(#[$mark])* $derived: $type,)*
        }

        impl $name {
            pub(super) fn of(row: &$model, $context: &Context) -> Self {
                let $row = super::rows::converted(row, <$model>::FIELDS, $context.units);
                Self { $($derived: $value,)* $($copied: $row.$copied,)* $($number: $row.$number,)* }
            }
        }
    };
}

pub(super) use exported;

pub(super) fn converted<Model: Clone>(row: &Model, fields: &[Field<Model>], units: &Units) -> Model {
    let mut copy = row.clone();
    fields.iter().for_each(|field| *(field.get_mut)(&mut copy) = units.exported((field.get)(row), field.unit));
    copy
}

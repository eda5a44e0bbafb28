//! What one item needs from the rest of the program.

use crate::names::{Extern, Found};
use crate::syntax::Origin;
use crate::tree::NodeId;

#[derive(Debug)]
pub struct Use {
    pub need: Need,
    /// Whether it is under a `cfg`, where the compiler here may not see it.
    pub conditional: bool,
}

#[derive(Debug)]
pub enum Need {
    Path(Found),
    /// Named by an import that is printed as written, so it must exist even if it is never used.
    Imported(Found),
    /// A method or constant of this name, on whatever type.
    Member(String),
    /// An impl inside a function defines a member of this name, so the trait must have it.
    TraitMember(String),
    /// Anything of this name, for code that could not be followed.
    AnyNamed(String),
    /// The traits that a glob inside a function brings into scope from this module.
    TraitsOf(NodeId),
    Arm(NodeId, usize),
    Link(Link),
    /// A macro call broke a limit, and was not followed any further.
    TooMuch {
        at: Origin,
        excess: String,
    },
}

/// Something that works between crates, and must be made to work within one file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    /// The module whose braces are at `module` names a crate through the extern prelude.
    Crate {
        module: Origin,
        name: String,
        target: Extern,
    },
    /// It calls a macro that `#[macro_use] extern crate` brought.
    MacroUse {
        module: Origin,
        name: String,
        definition: NodeId,
    },
    /// `::name` or `use name;`, which no import can stand in for.
    Absolute {
        at: Origin,
        name: String,
        target: Extern,
    },
    /// The node `from` calls the macro, by the name at `at`.
    Call {
        at: Origin,
        from: NodeId,
        definition: NodeId,
    },
    /// A library calls a macro by a bare name that a macro of the solution could capture.
    BareMacro(String),
    /// A call whose arm we cannot tell.
    UncertainCall {
        at: Origin,
        definition: NodeId,
    },
    ProcMacro {
        at: Origin,
        definition: NodeId,
    },
    /// A call that would take another arm, once a library's `crate` in it is a longer path.
    ArmDependsOnPath(Origin),
    /// Such a `crate` reaches `stringify!`.
    PathBecomesText(Origin),
    /// A macro that this item calls writes a closure which may capture part of a variable.
    PartialCapture(NodeId),
    /// An import of nothing but procedural macros.
    VoidImport(Origin),
}

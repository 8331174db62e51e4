//! Other tools' formats, one to a file, and the syntax that several of them share.

pub(super) mod cells;
pub(super) mod code;
pub(super) mod fogleman;
pub(super) mod jeantimex;
pub(super) mod jimslide;
pub(super) mod json;
pub(super) mod kpuzzle;
pub(super) mod records;
pub(super) mod scala;
pub(super) mod twsearch;

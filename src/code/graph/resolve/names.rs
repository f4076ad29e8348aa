//! Finding a name in the scopes around it, in a module, or in a package.

use super::{Resolver, Symbol, Value};
use crate::code::graph::index::{File, FileId};
use crate::code::graph::links::{Link, Packages, python_module};
use crate::paths;
use athena_syntax::scan::{GLOB, Import, Role, Word};
use athena_syntax::{Family, Id, Kind, WHOLE_EXPORT, Want};

impl<'a> Resolver<'a> {
    /// A name that no function around it binds.
    pub(super) fn name(
        &mut self,
        id: FileId,
        name: &str,
        line: u32,
        within: Option<Id>,
        want: Want,
    ) -> Value {
        let Some((file, family)) = self.index.file(id).and_then(|it| Some((it, it.family?))) else {
            return Value::Unknown;
        };
        let in_block = |import: &Import| {
            import.block.is_some_and(|(start, end)| (start..=end).contains(&line))
        };
        let found = self
            .rust_keyword(id, within, name)
            .or_else(|| self.named_import(id, name, want, &in_block))
            .or_else(|| self.enclosing(id, family, within, name, want))
            .or_else(|| self.glob_import(id, name, want, &in_block))
            .or_else(|| self.local_import(id, within, name, line, want))
            .or_else(|| self.definition(id, None, name, want))
            .or_else(|| self.named_import(id, name, want, &|import| is_plain(import, family)))
            .or_else(|| self.in_open_packages(file, family, name, want))
            .or_else(|| self.glob_import(id, name, want, &|import| is_plain(import, family)))
            .or_else(|| self.removed_from(id, "", name))
            .or_else(|| self.global(family, name, want));
        // In these, a name may come from a superclass or a macro that was not found.
        let is_open = matches!(family, Family::Ruby | Family::C);
        found.unwrap_or_else(|| {
            if is_open && want != Want::Scope { Value::Unknown } else { Value::foreign(name, []) }
        })
    }

    /// A Python import inside the function that holds the use.
    fn local_import(
        &mut self,
        file: FileId,
        within: Option<Id>,
        name: &str,
        line: u32,
        want: Want,
    ) -> Option<Value> {
        let outline = self.outline(file).filter(|_| self.family(file) == Some(Family::Python))?;
        let (_, function) =
            outline.lineage(within).filter(|(_, it)| it.kind == Kind::Function).last()?;
        self.named_import(file, name, want, &|import| (function.line..=line).contains(&import.line))
    }

    fn enclosing(
        &mut self,
        file: FileId,
        family: Family,
        within: Option<Id>,
        name: &str,
        want: Want,
    ) -> Option<Value> {
        let outline = self.outline(file)?;
        let has_implicit_this =
            matches!(family, Family::Java | Family::CSharp | Family::C | Family::Ruby);
        outline.lineage(within).find_map(|(id, around)| match around.kind {
            Kind::Type | Kind::Extension | Kind::Module if has_implicit_this => {
                let this = self.this(Symbol { file, id });
                this.symbols().find_map(|symbol| self.type_member(symbol, name, want))
            }
            Kind::Module => self.definition(file, Some(id), name, want),
            Kind::Type if family == Family::Python && Some(id) == within => {
                self.definition(file, Some(id), name, want)
            }
            _ => None,
        })
    }

    /// The definition called `name` directly under `parent`, of the sort that is wanted if there
    /// are several.
    pub(super) fn definition(
        &mut self,
        file: FileId,
        parent: Option<Id>,
        name: &str,
        want: Want,
    ) -> Option<Value> {
        let outline = self.outline(file)?;
        let owner =
            parent.and_then(|id| outline.definition(id)).filter(|it| it.kind != Kind::Module);
        let family = self.family(file)?;
        let has_constructors = matches!(family, Family::Java | Family::CSharp | Family::C);
        let fitting = outline.members(parent, name).filter_map(|(id, it)| {
            let is_function = it.kind == Kind::Function;
            let is_macro = is_function && it.signature.is_none();
            let is_separate = matches!(family, Family::Rust | Family::Java | Family::Php)
                && owner.is_some_and(|it| it.kind != Kind::Variable);
            let rank = match (it.kind, want) {
                (Kind::Extension, _) => return None,
                _ if has_constructors && owner.is_some_and(|owner| owner.name == name) => {
                    return None;
                }
                (Kind::Function, Want::Value) if is_separate => return None,
                (Kind::Function, Want::Scope) if family == Family::Rust && !is_macro => {
                    return None;
                }
                (Kind::Variable | Kind::Assigned, Want::Callee)
                    if is_separate && !name.starts_with(char::is_uppercase) =>
                {
                    return None;
                }
                (Kind::Assigned, _) => 0,
                (Kind::Type | Kind::Alias | Kind::Module, Want::Scope) => 3,
                (Kind::Alias | Kind::Module, _) | (_, Want::Scope) => 1,
                _ => 2,
            };
            Some((rank, std::cmp::Reverse(id)))
        });
        let (rank, std::cmp::Reverse(id)) = fitting.max()?;
        // A field that is assigned in several places may have any of those types.
        let assigned =
            outline.members(parent, name).take(4).map(|(id, _)| Value::defined(file, id));
        Some(if rank == 0 { Value::either(assigned) } else { Value::defined(file, id) })
    }

    fn imports(
        &self,
        id: FileId,
    ) -> impl DoubleEndedIterator<Item = (&'a Import, &'a Link)> + use<'a> {
        let index = self.index;
        index.file(id).into_iter().flat_map(move |file| index.links.imports(id, file))
    }

    fn named_import(
        &mut self,
        file: FileId,
        name: &str,
        want: Want,
        is_seen: &dyn Fn(&Import) -> bool,
    ) -> Option<Value> {
        let is_go = self.family(file) == Some(Family::Go);
        let mut found = Vec::new();
        for (import, link) in self.imports(file).filter(|(import, _)| is_seen(import)) {
            let is_named = import.local == name
                || (is_go && import.local.is_empty() && self.go_name(import, link) == name);
            // A Rust module is never called, though a function may share its name.
            if is_named && (import.role != Role::Declaration || want == Want::Scope) {
                found.push(self.imported(file, import, link, want));
            }
        }
        let is_module = |value: &Value| matches!(value, Value::Module(_));
        if want == Want::Scope && found.iter().any(is_module) {
            found.retain(is_module);
        }
        (!found.is_empty()).then(|| Value::either(found))
    }

    /// What a Go import is called: its package's own name, or else the end of its path.
    fn go_name(&self, import: &'a Import, link: &Link) -> &'a str {
        let files = match link {
            Link::Package(folder) => self.index.links.packages.files(Family::Go, folder),
            _ => &[],
        };
        let mut names =
            files.iter().filter_map(|id| Some(self.index.file(*id)?.summary.package.as_str()));
        let name = names.find(|name| !name.ends_with("_test") && *name != "main");
        name.unwrap_or(paths::file_name(&import.source))
    }

    fn glob_import(
        &mut self,
        file: FileId,
        name: &str,
        want: Want,
        is_seen: &dyn Fn(&Import) -> bool,
    ) -> Option<Value> {
        let mut is_unsure = false;
        let mut globs =
            self.imports(file).rev().filter(|(import, _)| import.local == GLOB && is_seen(import));
        let found = globs.find_map(|(import, link)| {
            is_unsure |= *link == Link::Unresolved;
            let module = self.imported(file, import, link, Want::Scope);
            let module = self.typed(&module);
            module.alternatives().iter().find_map(|module| self.find_member(module, name, want))
        });
        found.or(is_unsure.then_some(Value::Unknown))
    }

    /// What an import binds.
    pub fn imported(&mut self, file: FileId, import: &Import, link: &Link, want: Want) -> Value {
        let family = self.family(file).unwrap_or(Family::Script);
        let source = match link {
            Link::Unresolved => return Value::Unknown,
            Link::External if import.name.is_empty() => return Value::foreign(&import.source, []),
            Link::External => return Value::foreign(&import.name, []),
            Link::File(module)
                if family == Family::Script && import.name.is_empty() && import.local != GLOB =>
            {
                return self.whole_export(*module);
            }
            Link::File(module) => Value::Module(*module),
            Link::Inside(module, names) => {
                self.follow(Value::Module(*module), names.iter().map(String::as_str))
            }
            Link::Package(name)
                if matches!(family, Family::Go | Family::Python)
                    || self.index.links.packages.exists(family, name) =>
            {
                Value::Package(family, name.clone())
            }
            Link::Package(name) => self.follow(Value::Package(family, "".into()), name.split('.')),
        };
        let is_whole = import.name.is_empty()
            || import.role == Role::Declaration
            || (family == Family::Rust && import.source.is_empty());
        if is_whole { source } else { self.member(&source, &import.name, want) }
    }

    fn follow<'n>(&mut self, start: Value, names: impl Iterator<Item = &'n str>) -> Value {
        names.fold(start, |value, name| {
            let value = self.member(&value, name, Want::Scope);
            self.typed(&value)
        })
    }

    /// A module as `require` gives it: what `module.exports` is set to, if that is no object.
    pub(super) fn whole_export(&mut self, module: FileId) -> Value {
        let whole = self.export(module, WHOLE_EXPORT);
        let is_own_value = |value: &Value| {
            value.symbols().any(|it| self.about(it, |it| it.kind != Kind::Object) == Some(true))
        };
        whole.filter(is_own_value).unwrap_or(Value::Module(module))
    }

    fn export(&mut self, module: FileId, name: &str) -> Option<Value> {
        let outline = self.outline(module)?;
        let (_, value) = outline.exports.iter().find(|(exported, _)| exported == name)?;
        Some(self.evaluate(module, *value))
    }

    /// A name in a file, or in an inline module of it, as other modules see it.
    pub(super) fn module_member(
        &mut self,
        file: FileId,
        inline: Option<Id>,
        name: &str,
        want: Want,
    ) -> Option<Value> {
        let key = (file, inline, name.to_owned());
        if !self.looking.insert(key.clone()) {
            return None;
        }
        let found = self.step(|this| this.search_module(file, inline, name, want));
        self.looking.remove(&key);
        found
    }

    fn search_module(
        &mut self,
        id: FileId,
        inline: Option<Id>,
        name: &str,
        want: Want,
    ) -> Option<Value> {
        let file = self.index.file(id)?;
        let family = file.family?;
        let end =
            inline.and_then(|inline| self.about(Symbol { file: id, id: inline }, |it| it.end_line));
        let is_exported = |import: &Import| match family {
            Family::Script => import.role == Role::Reexport && inline.is_none(),
            _ => import.block.map(|(_, end)| end) == end,
        };
        // A file without the word cannot define it, and need not be parsed.
        let has_word = file.summary.words.has(Word::of_name(name));
        let own = |this: &mut Self| {
            let exported = if inline.is_none() { this.export(id, name) } else { None };
            let defined = exported.or_else(|| {
                this.definition(id, inline, name, want).filter(|it| this.is_visible(it))
            });
            defined.or_else(|| this.commonjs_member(id, name, want))
        };
        let rust_module = |this: &mut Self| {
            let is_declared =
                |import: &Import| import.role == Role::Declaration && is_exported(import);
            this.rust_keyword(id, inline, name)
                .or_else(|| this.named_import(id, name, want, &is_declared))
        };
        rust_module(self)
            .or_else(|| (has_word || name == "default").then(|| own(self))?)
            .or_else(|| {
                self.named_import(id, name, want, &is_exported)
                    .filter(|it| !matches!(it, Value::Unknown))
            })
            .or_else(|| {
                (file.stem() == "__init__").then(|| self.python_member(file.folder(), name))?
            })
            .or_else(|| {
                (name != "default").then(|| self.glob_import(id, name, want, &is_exported))?
            })
            .or_else(|| self.named_import(id, name, Want::Scope, &is_exported))
            .or_else(|| self.removed_from(id, "", name))
            .or_else(|| {
                (family == Family::Rust
                    && want == Want::Scope
                    && self.index.links.crates.parent(id).is_none())
                .then(|| self.rust_macro(name))?
            })
    }

    /// A script's own definition hides a re-exported one only if it is exported too.
    fn is_visible(&self, value: &Value) -> bool {
        value.symbols().all(|symbol| {
            self.about(symbol, |it| !it.private) == Some(true)
                || self.index.path(symbol.file).ends_with(".d.ts")
        })
    }

    fn commonjs_member(&mut self, module: FileId, name: &str, want: Want) -> Option<Value> {
        let whole = self.export(module, WHOLE_EXPORT);
        if name == "default" {
            return Some(whole.map_or(Value::Module(module), |_| self.whole_export(module)));
        }
        let whole = self.typed(&whole?);
        let member = self.find_member(&whole, name, want)?;
        Some(self.aliased(&member).unwrap_or(member))
    }

    fn python_member(&mut self, folder: &str, name: &str) -> Option<Value> {
        let path = paths::join(folder, name);
        let namespace = || {
            self.index
                .below(&path)
                .next()
                .map(|_| Value::Package(Family::Python, path.as_str().into()))
        };
        python_module(self.index, &path).map(Value::Module).or_else(namespace)
    }

    fn in_open_packages(
        &mut self,
        file: &'a File,
        family: Family,
        name: &str,
        want: Want,
    ) -> Option<Value> {
        let packages = &self.index.links.packages;
        packages
            .open_to(file)
            .into_iter()
            .find_map(|package| self.package_member(family, package, Some(file), name, want))
    }

    /// A name in a package. `from` is the file that uses it, if that is in the package too.
    pub(super) fn package_member(
        &mut self,
        family: Family,
        package: &str,
        from: Option<&File>,
        name: &str,
        want: Want,
    ) -> Option<Value> {
        if family == Family::Python {
            return self.python_member(package, name);
        }
        let (index, word) = (self.index, Word::of_name(name));
        let packages = &index.links.packages;
        let may_define = |file: &File| match family {
            // A folder's tests may form a package of their own.
            Family::Go => from.map_or(!file.path.ends_with("_test.go"), |from| {
                from.summary.package == file.summary.package
            }),
            Family::Java | Family::CSharp => file.summary.types.has(word),
            _ => true,
        };
        let declaring = packages.declaring(family, name);
        let is_type = !matches!(family, Family::Go | Family::C) && !declaring.is_empty();
        let files = if is_type { declaring } else { packages.files(family, package) };
        let mut candidates = files.iter().filter(|id| {
            index.file(**id).is_some_and(|file| {
                file.summary.words.has(word)
                    && Packages::of(file) == Some(package)
                    && may_define(file)
            })
        });
        let inner = [package, name].join(if package.is_empty() { "" } else { "." });
        let found = candidates
            .find_map(|id| self.definition(*id, None, name, want).filter(|it| self.is_visible(it)));
        let removed = || {
            let is_it = |it: &super::Removed| {
                it.owner.is_empty()
                    && it.name == name
                    && index
                        .file(it.file)
                        .is_some_and(|file| file.family == Some(family) && it.package == package)
            };
            self.removed.iter().position(is_it).map(Value::Removed)
        };
        let is_nested = family != Family::Go && packages.exists(family, &inner);
        found.or_else(removed).or_else(|| is_nested.then(|| Value::Package(family, inner.into())))
    }

    pub(super) fn removed_from(&self, file: FileId, owner: &str, name: &str) -> Option<Value> {
        let is_module =
            matches!(self.family(file), Some(Family::Script | Family::Python)) || owner.is_empty();
        let is_near =
            |other| if is_module { other == file } else { self.family(other) == self.family(file) };
        let found = self
            .removed
            .iter()
            .position(|it| it.name == name && it.owner == owner && is_near(it.file));
        found.map(Value::Removed)
    }

    /// A name that every file of a Rust workspace can use: a crate's, or a macro's.
    fn global(&mut self, family: Family, name: &str, want: Want) -> Option<Value> {
        if family != Family::Rust || want != Want::Scope {
            return None;
        }
        self.index.links.crates.library(name).map(Value::Module).or_else(|| self.rust_macro(name))
    }

    fn rust_macro(&mut self, name: &str) -> Option<Value> {
        let files = self.index.links.packages.declaring(Family::Rust, name);
        files.iter().filter(|_| !name.starts_with(char::is_uppercase)).find_map(|file| {
            let outline = self.outline(*file)?;
            let (id, _) = outline
                .named(name)
                .find(|(_, it)| it.kind == Kind::Function && it.signature.is_none())?;
            Some(Value::defined(*file, id))
        })
    }

    /// `crate`, `self` or `super`, written inside the definition `within`.
    fn rust_keyword(&mut self, file: FileId, within: Option<Id>, name: &str) -> Option<Value> {
        if !matches!(name, "crate" | "self" | "super") || self.family(file) != Some(Family::Rust) {
            return None;
        }
        let (outline, crates) = (self.outline(file)?, &self.index.links.crates);
        let inline = outline.lineage(within).filter(|(_, it)| it.kind == Kind::Module);
        let mut around =
            inline.map(|(id, _)| Value::defined(file, id)).chain([Value::Module(file)]);
        match name {
            "crate" => Some(Value::Module(crates.root(self.index, file))),
            "self" => around.next(),
            _ => around.nth(1).or_else(|| {
                let (parent, names) = crates.parent(file)?;
                Some(self.follow(Value::Module(*parent), names.iter().map(String::as_str)))
            }),
        }
    }
}

/// Whether an import binds its name throughout its file.
fn is_plain(import: &Import, family: Family) -> bool {
    import.block.is_none() && (family != Family::Script || import.role != Role::Reexport)
}

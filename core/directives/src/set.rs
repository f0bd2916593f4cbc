//! One scope's directives, indexed so that matching costs the same however many there are.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Directive;
use super::symbols::{Symbol, Symbols, chain};
use super::trigger::{self, ROOT, THEN_FLAGS};

/// The trie nodes that a call reached, each with the last command that reached it.
type Reached = FxHashMap<u64, usize>;

struct Indexed {
    directive: Rc<Directive>,
    /// The node at which each trigger ends.
    ends: Vec<u64>,
}

#[derive(Default)]
struct Node {
    /// How many triggers pass through or end here.
    uses: usize,
    fires: Vec<Rc<Indexed>>,
}

/// A directive that a call fired.
#[derive(Clone)]
pub struct Match {
    /// The directive.
    pub directive: Rc<Directive>,
    /// The longest of its triggers that the call touched.
    pub trigger: Option<String>,
}

impl Match {
    /// Orders matches best first: holds, then the longest trigger, then the newest.
    pub fn sort(matches: &mut [Match]) {
        matches.sort_unstable_by(|a, b| b.rank().cmp(&a.rank()));
    }

    fn rank(&self) -> (bool, usize, &str, &str) {
        let Self { directive, trigger } = self;
        (directive.hold, trigger.as_ref().map_or(0, String::len), &directive.at, &directive.id)
    }

    /// A copy of the directive.
    pub fn to_directive(&self) -> Directive {
        Directive::clone(&self.directive)
    }
}

/// The directives of one scope.
#[derive(Default)]
pub struct DirectiveSet {
    by_id: FxHashMap<String, Rc<Indexed>>,
    trie: FxHashMap<u64, Node>,
    directive_bytes: usize,
}

impl DirectiveSet {
    /// Adds a directive, in place of any with the same id.
    pub fn insert(&mut self, directive: Rc<Directive>) {
        self.remove(&directive.id);
        self.directive_bytes += heap_bytes(&directive);
        let mut ends = Vec::new();
        for text in &directive.triggers {
            let path = trigger::path(text);
            ends.push(path.last().copied().unwrap_or(ROOT));
            for key in path {
                self.trie.entry(key).or_default().uses += 1;
            }
        }
        let indexed = Rc::new(Indexed { directive, ends });
        for end in &indexed.ends {
            if let Some(node) = self.trie.get_mut(end) {
                node.fires.push(Rc::clone(&indexed));
            }
        }
        self.by_id.insert(indexed.directive.id.clone(), indexed);
    }

    /// Takes a directive out, with every trace of its triggers.
    pub fn remove(&mut self, id: &str) -> Option<Rc<Directive>> {
        let indexed = self.by_id.remove(id)?;
        self.directive_bytes -= heap_bytes(&indexed.directive);
        for key in indexed.directive.triggers.iter().flat_map(|text| trigger::path(text)) {
            let Some(node) = self.trie.get_mut(&key) else { continue };
            node.fires.retain(|other| !Rc::ptr_eq(other, &indexed));
            node.uses -= 1;
            if node.uses == 0 {
                self.trie.remove(&key);
            }
        }
        Some(Rc::clone(&indexed.directive))
    }

    /// The directive with this id.
    pub fn get(&self, id: &str) -> Option<&Directive> {
        self.by_id.get(id).map(|indexed| &*indexed.directive)
    }

    /// How many directives there are.
    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    /// Every directive, oldest first, and by id within one instant.
    pub fn iter(&self) -> impl Iterator<Item = &Directive> {
        let mut directives: Vec<_> = self.by_id.values().map(|indexed| &*indexed.directive).collect();
        directives.sort_unstable_by_key(|directive| (&directive.at, &directive.id));
        directives.into_iter()
    }

    /// Roughly how much memory the set holds.
    pub fn heap_bytes(&self) -> usize {
        self.directive_bytes + self.trie.capacity() * size_of::<(u64, Node)>()
    }

    /// The directives that `symbols` fire, best first.
    pub fn matching(&self, symbols: &Symbols) -> Vec<Match> {
        let reached = self.walk(&symbols.sequence);
        let mut matches = Vec::new();
        for indexed in reached.keys().filter_map(|key| self.trie.get(key)).flat_map(|node| &node.fires) {
            let triggers = indexed.directive.triggers.iter().zip(&indexed.ends);
            let touched =
                triggers.filter(|&(_, end)| reached.contains_key(end)).map(|(text, _)| text.as_str());
            matches.push(Match {
                directive: Rc::clone(&indexed.directive),
                trigger: touched.max_by_key(|text| text.len()).map(str::to_owned),
            });
        }
        Match::sort(&mut matches);
        matches.dedup_by(|a, b| a.directive.id == b.directive.id);
        matches
    }

    /// Follows the trie from each symbol for as long as some trigger continues.
    fn walk(&self, sequence: &[Symbol]) -> Reached {
        let mut reached = Reached::default();
        for start in 0..sequence.len() {
            let mut node = ROOT;
            let mut rest = sequence.get(start..).unwrap_or_default();
            while let Some((symbol, after)) = rest.split_first() {
                (node, rest) = (chain(node, symbol.hash), after);
                if !self.trie.contains_key(&node) {
                    break;
                }
                reached.insert(node, symbol.command);
                self.walk_flags(chain(node, THEN_FLAGS), rest, symbol.command, &mut reached);
            }
        }
        reached
    }

    /// Follows the flags in the rest of a command, in any order. A command enters each node only once.
    fn walk_flags(&self, node: u64, rest: &[Symbol], command: usize, reached: &mut Reached) {
        if !self.trie.contains_key(&node) || reached.insert(node, command) == Some(command) {
            return;
        }
        for flag in rest.iter().take_while(|symbol| symbol.command == command).filter(|symbol| symbol.is_flag)
        {
            self.walk_flags(chain(node, flag.hash), rest, command, reached);
        }
    }
}

fn heap_bytes(directive: &Directive) -> usize {
    let fields: usize = directive.fields().map(|field| field.len() + 2 * size_of::<String>()).sum();
    fields + 2 * (size_of::<Indexed>() + directive.id.len()) + directive.at.len()
}

//! `and`, `or` and `not` over any kind of test, in three-valued logic.

/// True, false, or `None` for not known yet.
pub(crate) type Truth = Option<bool>;

#[derive(Clone, Debug)]
pub(crate) enum Logic<T> {
    All(Vec<Logic<T>>),
    Any(Vec<Logic<T>>),
    Not(Box<Logic<T>>),
    Test(T),
}

impl<T> Default for Logic<T> {
    fn default() -> Logic<T> {
        Logic::All(Vec::new())
    }
}

impl<T> Logic<T> {
    pub fn all(parts: impl IntoIterator<Item = Logic<T>>) -> Logic<T> {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Logic::All(inner) => flat.extend(inner),
                other => flat.push(other),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Logic::All(flat) }
    }

    pub fn any(parts: impl IntoIterator<Item = Logic<T>>) -> Logic<T> {
        let mut parts: Vec<_> = parts.into_iter().collect();
        if parts.len() == 1 { parts.remove(0) } else { Logic::Any(parts) }
    }

    /// The parts that must all hold.
    pub fn conjuncts(&self) -> &[Logic<T>] {
        match self {
            Logic::All(parts) => parts,
            other => std::slice::from_ref(other),
        }
    }

    pub fn negated(self) -> Logic<T> {
        Logic::Not(Box::new(self))
    }

    /// This, or the same with each test mirrored.
    pub fn or_mirrored(self, mut mirrored: fn(&T) -> T) -> Logic<T> {
        let other = self.map(&mut mirrored);
        Logic::Any(vec![self, other])
    }

    /// Kleene's logic: the answer is known as soon as the unknown tests cannot change it.
    pub fn truth(&self, test: &impl Fn(&T) -> Truth) -> Truth {
        let (parts, decisive) = match self {
            Logic::Test(leaf) => return test(leaf),
            Logic::Not(inner) => return inner.truth(test).map(|holds| !holds),
            Logic::All(parts) => (parts, false),
            Logic::Any(parts) => (parts, true),
        };
        let mut answer = Some(!decisive);
        for part in parts {
            match part.truth(test) {
                Some(holds) if holds == decisive => return Some(decisive),
                Some(_) => {}
                None => answer = None,
            }
        }
        answer
    }

    /// The same shape over other tests, which are made from left to right.
    pub fn map<'a, U>(&'a self, change: &mut impl FnMut(&'a T) -> U) -> Logic<U> {
        match self {
            Logic::All(parts) => Logic::All(parts.iter().map(|part| part.map(change)).collect()),
            Logic::Any(parts) => Logic::Any(parts.iter().map(|part| part.map(change)).collect()),
            Logic::Not(inner) => inner.map(change).negated(),
            Logic::Test(leaf) => Logic::Test(change(leaf)),
        }
    }

    pub fn tests(&self) -> Vec<&T> {
        let mut tests = Vec::new();
        self.map(&mut |test| tests.push(test));
        tests
    }
}

//! Changes parts of a text and keeps every other byte.

use super::Span;

/// New bytes for a span. They hold no line break, so the lines of a game keep their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    /// The bytes that go.
    pub span: Span,
    /// What takes their place.
    pub with: Vec<u8>,
}

impl Splice {
    /// Puts `with` in the place of `span`.
    pub fn replace(span: Span, with: impl Into<Vec<u8>>) -> Splice {
        Splice { span, with: with.into() }
    }

    /// Puts `with` before the byte at the offset `at`.
    pub fn insert(at: u32, with: impl Into<Vec<u8>>) -> Splice {
        Splice::replace(Span { start: at, end: at }, with)
    }
}

/// `text` with the splices made. Words that would run together are parted by a space.
pub fn spliced(text: &[u8], splices: &[Splice]) -> Vec<u8> {
    let mut splices: Vec<&Splice> = splices.iter().collect();
    splices.sort_by_key(|splice| splice.span);
    let (mut out, mut copied) = (Vec::with_capacity(text.len() + 64), 0);
    let join = |out: &mut Vec<u8>, part: &[u8]| {
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"$+#!?".contains(byte);
        if out.last().is_some_and(in_word)
            && part.first().is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'$')
        {
            out.push(b' ');
        }
        out.extend_from_slice(part);
    };
    for Splice { span, with } in splices {
        let Some(kept) = text.get(copied..span.start as usize) else { continue };
        join(&mut out, kept);
        join(&mut out, with);
        copied = span.end as usize;
        let after_blank = out.last().is_none_or(u8::is_ascii_whitespace);
        copied += usize::from(with.is_empty() && after_blank && text.get(copied) == Some(&b' '));
    }
    join(&mut out, text.get(copied..).unwrap_or_default());
    out
}

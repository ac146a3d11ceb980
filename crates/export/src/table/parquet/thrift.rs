//! As much of Thrift's compact protocol as Parquet's headers and footer need.

const I32: u8 = 5;
const I64: u8 = 6;
const BINARY: u8 = 8;
const LIST: u8 = 9;
const STRUCT: u8 = 12;

/// Appends an unsigned LEB128 number.
pub(super) fn push_varint(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// A value in a struct or a list. Parquet has no negative numbers here.
pub(super) enum Thrift<'a> {
    I32(usize),
    I64(u64),
    Text(&'a str),
    /// Its items are of one type.
    List(Vec<Thrift<'a>>),
    /// Its fields, by ids that rise in steps of at most 15.
    Struct(Vec<(u8, Thrift<'a>)>),
    /// A struct that has been written already.
    Encoded(&'a [u8]),
}

impl Thrift<'_> {
    fn type_code(&self) -> u8 {
        match self {
            Thrift::I32(_) => I32,
            Thrift::I64(_) => I64,
            Thrift::Text(_) => BINARY,
            Thrift::List(_) => LIST,
            Thrift::Struct(_) | Thrift::Encoded(_) => STRUCT,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }

    fn write(&self, out: &mut Vec<u8>) {
        match self {
            // Zigzag coding doubles a number that is not negative.
            Thrift::I32(number) => push_varint(2 * *number as u64, out),
            Thrift::I64(number) => push_varint(2 * number, out),
            Thrift::Text(text) => {
                push_varint(text.len() as u64, out);
                out.extend_from_slice(text.as_bytes());
            }
            Thrift::List(items) => {
                let item_type = items.first().map_or(STRUCT, Thrift::type_code);
                out.push((items.len().min(15) as u8) << 4 | item_type);
                if items.len() >= 15 {
                    push_varint(items.len() as u64, out);
                }
                items.iter().for_each(|item| item.write(out));
            }
            Thrift::Struct(fields) => {
                let mut last_id = 0;
                for (id, value) in fields {
                    out.push((id - std::mem::replace(&mut last_id, *id)) << 4 | value.type_code());
                    value.write(out);
                }
                out.push(0);
            }
            Thrift::Encoded(bytes) => out.extend_from_slice(bytes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Thrift::*;

    #[test]
    fn structs_and_lists_follow_the_compact_protocol() {
        let value =
            Struct(vec![(1, I32(300)), (4, List(vec![Text("a")])), (5, Struct(vec![(2, I64(1))]))]);
        assert_eq!(value.to_bytes(), [0x15, 0xD8, 0x04, 0x39, 0x18, 1, b'a', 0x1C, 0x26, 2, 0, 0]);
        assert_eq!(List((0..15).map(I32).collect()).to_bytes()[..4], [0xF5, 15, 0, 2]);
    }
}

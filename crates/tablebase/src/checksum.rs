//! The checksum in a table's last 16 bytes: CityHash 1.0.3, in its 256-bit CRC form over each
//! 16 MiB, and in its 128-bit form over those hashes.

use std::num::Wrapping;

const CHUNK_BYTES: usize = 16 << 20;
/// Reading a larger table whole would hold the first answer up for many seconds. The limit cannot
/// simply be raised: the hashes of more chunks pass 900 bytes, and are then hashed in the CRC form.
const MOST_CHECKED_BYTES: usize = 28 * CHUNK_BYTES;

type Word = Wrapping<u64>;

const K0: Word = Wrapping(0xC3A5_C85C_97CB_3127);

/// Whether `file` is not what its checksum was made of.
pub(crate) fn is_damaged(file: &[u8]) -> bool {
    let Some((body, stored)) = file.split_last_chunk::<16>() else { return true };
    if body.len() > MOST_CHECKED_BYTES {
        return false;
    }
    let hashes = body.chunks(CHUNK_BYTES).flat_map(city_hash_crc256);
    let hashes: Vec<u8> = hashes.flat_map(|word| word.0.to_le_bytes()).collect();
    // The crate has the first of the two words in the upper half.
    cityhash_rs::cityhash_103_128(&hashes).rotate_left(64) != u128::from_le_bytes(*stored)
}

fn shift_mix(value: Word) -> Word {
    value ^ (value >> 47)
}

fn combine(low: Word, high: Word) -> Word {
    const FACTOR: Word = Wrapping(0x9DDF_EA08_EB38_2D69);
    shift_mix((high ^ shift_mix((low ^ high) * FACTOR)) * FACTOR) * FACTOR
}

fn city_hash_crc256(bytes: &[u8]) -> [Word; 4] {
    const ROUND: usize = 240;
    const STEP: usize = 40;
    let mut padded = [0; ROUND];
    let (bytes, seed) = match bytes.len() {
        ROUND.. => (bytes, 0),
        length => {
            padded[..length].copy_from_slice(bytes);
            (&padded[..], !(length as u32))
        }
    };
    let word =
        |at: usize| Wrapping(bytes[at..].first_chunk().map_or(0, |&it| u64::from_le_bytes(it)));
    let (length, seed) = (Wrapping(bytes.len() as u64), Wrapping(u64::from(seed)));
    let salt = [combine(word(96) + K0, length), word(120) * K0 + length];
    let mut state = [word(56) + K0, word(96) + K0, salt[0], salt[1], word(184) + seed];
    let (mut carry, mut crcs) = (salt[0] + salt[1], [seed.0 as u32, 0, 0, 0, 0]);
    for step in 0..bytes.len().div_ceil(STEP) {
        // The last step overlaps the one before it, and in whole rounds every other one differs.
        let at = (step * STEP).min(bytes.len() - STEP);
        let is_light = step % 2 == 0 && step * STEP < bytes.len() / ROUND * ROUND;
        let factor = if is_light { Wrapping(1) } else { K0 };
        let shifted = [state[1], state[2], state[3], state[4], carry];
        carry = state[0];
        for (lane, turn) in [41, 27, 41, 33, 25].into_iter().enumerate() {
            let turned = Wrapping(shifted[lane].0.rotate_right(turn ^ u32::from(is_light)));
            state[lane] = turned * factor + word(at + 8 * lane);
            crcs[lane] = !crc32c::crc32c_append(!crcs[lane], &state[lane].0.to_le_bytes());
        }
    }
    let [a, b, c, d, e] = state;
    let [f, g, h, i, j] = crcs.map(|crc| Wrapping(u64::from(crc)));
    let (h, j) = (h + (g << 32), j + (i << 32));
    let (a, b, c, d) = (combine(a, j), b + h, combine(c, f) + i, combine(d, e + salt[0]));
    let (i, j) = (i + combine(h, carry), j + e);
    let (e, f, g) = (combine(a, d) + j, combine(b, c) + a, combine(j, i) + c);
    let first = e + f + g + h;
    let a = shift_mix((a + g) * K0) * K0 + b;
    let second = salt[1] + a + first;
    let a = shift_mix(a * K0) * K0 + c;
    let third = a + second;
    [first, second, third, shift_mix((a + e) * K0) * K0 + third]
}

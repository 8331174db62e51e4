//! Chooses between AVX2 and portable code, and whether to use `pext`, when the program runs.
//!
//! A [`Kernel`] is written once and compiled for each choice. Everything that it calls in its hot loops must
//! be `#[inline(always)]`, or it stays outside the function that enables the instructions.

#[allow(unsafe_code)]
mod prefetch;

pub(crate) use prefetch::prefetch;

/// How many states a kernel takes side by side.
pub(crate) const LANES: usize = 64;

/// One value for each lane.
pub(crate) type Lanes<T> = [T; LANES];

/// A bit for each lane that passes `test`.
#[inline(always)]
pub(crate) fn lanes_where(test: impl Fn(usize) -> bool) -> u64 {
    let mut flags = [0; LANES];
    for (lane, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(test(lane));
    }
    // The product gathers the low bits of eight bytes in its top byte.
    let gather =
        |bytes| (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(std::array::from_fn(|index| gather(flags.as_chunks().0[index])))
}

/// Keeps the `items` that pass `test`, without branching on its unpredictable outcome.
#[inline(always)]
pub(crate) fn retain<T: Copy>(items: &mut Vec<T>, mut test: impl FnMut(&mut T) -> bool) {
    let mut kept = 0;
    for first in (0..items.len()).step_by(LANES) {
        // A group is tested before any of it is moved. Otherwise each load would wait for a store
        // whose address depends on the previous test.
        let (end, mut passed) = (items.len().min(first + LANES), 0_u64);
        for item in items[first..end].iter_mut().rev() {
            passed = 2 * passed + u64::from(test(item));
        }
        while passed != 0 {
            items[kept] = items[first + passed.trailing_zeros() as usize];
            (kept, passed) = (kept + 1, passed & (passed - 1));
        }
    }
    items.truncate(kept);
}

/// Gathers and scatters bits.
pub(crate) trait BitOps: Copy {
    /// The bits of `value` that `mask` selects, packed together at the low end.
    fn extract(self, value: u64, mask: u64) -> u64;

    /// The low bits of `value`, spread over the places that `mask` selects.
    fn deposit(self, value: u64, mask: u64) -> u64;

    /// A bit for each of `words` that is not zero.
    #[inline(always)]
    fn nonzero_u32(self, words: &Lanes<u32>) -> u64 {
        lanes_where(|lane| words[lane] != 0)
    }

    /// The same for wider words.
    #[inline(always)]
    fn nonzero_u64(self, words: &Lanes<u64>) -> u64 {
        lanes_where(|lane| words[lane] != 0)
    }

    /// A bit for each of `words` that shares no bit with `other`.
    #[inline(always)]
    fn disjoint(self, words: &[u64; 4], other: u64) -> u64 {
        words.iter().rev().fold(0, |bits, &word| 2 * bits + u64::from(word & other == 0))
    }
}

/// Work that is worth compiling for each instruction set.
pub(crate) trait Kernel {
    /// False if it never calls [`BitOps::extract`] or [`BitOps::deposit`], which spares it one copy.
    const GATHERS_BITS: bool = true;

    fn run(self, ops: impl BitOps);
}

/// An instruction set that this machine has.
#[derive(Clone, Copy)]
pub(crate) enum Cpu {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
}

impl Cpu {
    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(ops) = x86::Avx2::detect() {
            return Self::Avx2(ops);
        }
        Self::Portable
    }

    /// Whether [`BitOps::extract`] and [`BitOps::deposit`] are one fast instruction each.
    pub fn has_fast_pext(self) -> bool {
        match self {
            Self::Portable => false,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.has_fast_pext,
        }
    }

    /// [`BitOps::extract`], for code that is no kernel.
    pub fn extract(self, value: u64, mask: u64) -> u64 {
        match self {
            Self::Portable => Portable.extract(value, mask),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(ops) => ops.extract(value, mask),
        }
    }

    #[inline]
    pub(crate) fn run(self, kernel: impl Kernel) {
        // One copy serves all callers.
        #[inline(never)]
        fn portable(kernel: impl Kernel) {
            kernel.run(Portable);
        }
        match self {
            Self::Portable => portable(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(ops) => ops.run(kernel),
        }
    }
}

/// [`BitOps`] for any machine.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl BitOps for Portable {
    #[inline(always)]
    fn extract(self, value: u64, mask: u64) -> u64 {
        let (mut left, mut packed) = (value & mask, 0);
        while left != 0 {
            let below = !left & (left - 1);
            packed |= 1 << (mask & below).count_ones();
            left &= left - 1;
        }
        packed
    }

    #[inline(always)]
    fn deposit(self, mut value: u64, mut mask: u64) -> u64 {
        let mut spread = 0;
        while mask != 0 {
            spread |= mask & mask.wrapping_neg() & (value & 1).wrapping_neg();
            (value, mask) = (value >> 1, mask & (mask - 1));
        }
        spread
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use std::arch::x86_64::{
        __cpuid, _mm256_and_si256, _mm256_cmpeq_epi32, _mm256_cmpeq_epi64, _mm256_movemask_pd,
        _mm256_movemask_ps, _mm256_set1_epi64x, _mm256_setzero_si256, _pdep_u64, _pext_u64,
    };
    use std::sync::OnceLock;

    use bytemuck::cast;

    use super::{BitOps, Kernel, Lanes, Portable};

    /// Proof that this machine has AVX2, BMI1, BMI2, LZCNT and POPCNT.
    #[derive(Clone, Copy)]
    pub(crate) struct Avx2 {
        pub(super) has_fast_pext: bool,
    }

    /// The operations of such a machine, with or without `pext` and `pdep`.
    #[derive(Clone, Copy)]
    struct Ops<const PEXT: bool>(());

    impl Avx2 {
        pub(super) fn detect() -> Option<Self> {
            static DETECTED: OnceLock<Option<Avx2>> = OnceLock::new();
            *DETECTED.get_or_init(|| {
                let is_usable = is_x86_feature_detected!("avx2")
                    && is_x86_feature_detected!("bmi1")
                    && is_x86_feature_detected!("bmi2")
                    && is_x86_feature_detected!("lzcnt")
                    && is_x86_feature_detected!("popcnt");
                is_usable.then(|| Self { has_fast_pext: !has_slow_bmi2() })
            })
        }

        pub(super) fn extract(self, value: u64, mask: u64) -> u64 {
            match self.has_fast_pext {
                true => Ops::<true>(()).extract(value, mask),
                false => Portable.extract(value, mask),
            }
        }

        #[inline]
        pub(super) fn run<T: Kernel>(self, kernel: T) {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn enabled(kernel: impl Kernel, ops: impl BitOps) {
                kernel.run(ops);
            }
            if T::GATHERS_BITS && !self.has_fast_pext {
                // SAFETY: `self` exists only if the features were detected.
                return unsafe { enabled(kernel, Ops::<false>(())) };
            }
            // SAFETY: as above.
            unsafe { enabled(kernel, Ops::<true>(())) }
        }
    }

    /// Before Zen 3 (family 0x19), AMD's processors run `pext` and `pdep` as long microcode.
    fn has_slow_bmi2() -> bool {
        let signature = __cpuid(1).eax;
        matches!((signature >> 8 & 0xF) + (signature >> 20 & 0xFF), 0x15 | 0x17 | 0x18)
    }

    impl<const PEXT: bool> BitOps for Ops<PEXT> {
        #[inline(always)]
        fn extract(self, value: u64, mask: u64) -> u64 {
            // SAFETY: `self` exists only if BMI2 was detected.
            if PEXT { unsafe { _pext_u64(value, mask) } } else { Portable.extract(value, mask) }
        }

        #[inline(always)]
        fn deposit(self, value: u64, mask: u64) -> u64 {
            // SAFETY: as above.
            if PEXT { unsafe { _pdep_u64(value, mask) } } else { Portable.deposit(value, mask) }
        }

        #[inline(always)]
        fn nonzero_u32(self, words: &Lanes<u32>) -> u64 {
            let mut zeros = 0;
            for (index, &eight) in words.as_chunks::<8>().0.iter().enumerate() {
                // SAFETY: `self` exists only if AVX2 was detected.
                let signs = unsafe {
                    _mm256_movemask_ps(cast(_mm256_cmpeq_epi32(
                        cast(eight),
                        _mm256_setzero_si256(),
                    )))
                };
                zeros |= u64::from(signs as u32) << (8 * index);
            }
            !zeros
        }

        #[inline(always)]
        fn nonzero_u64(self, words: &Lanes<u64>) -> u64 {
            let mut zeros = 0;
            for (index, &four) in words.as_chunks::<4>().0.iter().enumerate() {
                // SAFETY: as above.
                let signs = unsafe {
                    _mm256_movemask_pd(cast(_mm256_cmpeq_epi64(cast(four), _mm256_setzero_si256())))
                };
                zeros |= u64::from(signs as u32) << (4 * index);
            }
            !zeros
        }

        #[inline(always)]
        fn disjoint(self, words: &[u64; 4], other: u64) -> u64 {
            // SAFETY: as above.
            let signs = unsafe {
                let shared = _mm256_and_si256(cast(*words), _mm256_set1_epi64x(other as i64));
                _mm256_movemask_pd(cast(_mm256_cmpeq_epi64(shared, _mm256_setzero_si256())))
            };
            u64::from(signs as u32)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    struct Both<'a>(u64, u64, &'a mut [u64; 5]);

    impl Kernel for Both<'_> {
        fn run(self, ops: impl BitOps) {
            let Self(value, mask, results) = self;
            let words: Lanes<u64> = std::array::from_fn(|lane| value & 1 << lane);
            let halves = words.map(|word| (word | word >> 32) as u32);
            let (extracted, deposited) = (ops.extract(value, mask), ops.deposit(value, mask));
            let disjoint = ops.disjoint(&[1, 6, 1 << 63, mask], value);
            *results =
                [extracted, deposited, ops.nonzero_u32(&halves), ops.nonzero_u64(&words), disjoint];
        }
    }

    proptest! {
        #[test]
        fn the_portable_twin_agrees(value: u64, mask: u64) {
            let (mut portable, mut fastest) = Default::default();
            Cpu::Portable.run(Both(value, mask, &mut portable));
            Cpu::fastest().run(Both(value, mask, &mut fastest));
            prop_assert_eq!(portable, fastest);
            #[cfg(target_arch = "x86_64")]
            if let Cpu::Avx2(mut avx2) = Cpu::fastest() {
                avx2.has_fast_pext = false;
                Cpu::Avx2(avx2).run(Both(value, mask, &mut fastest));
                prop_assert_eq!(portable, fastest);
            }
            prop_assert_eq!(Portable.deposit(portable[0], mask), value & mask);
            prop_assert_eq!(&portable[2..4], [value, value]);
        }
    }
}

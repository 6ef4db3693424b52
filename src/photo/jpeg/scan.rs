//! Following a scan's codes to its last block, without decoding them (T.81, sections F.2.2 and G.2).
//!
//! Nothing else says where a scan ends. Decoders paint the rest of a short one grey, and cannot tell
//! where a trailer begins if the end marker is missing.

use super::frame::{Frame, Sampling};
use super::huffman::{Bits, Stop, Table};
use crate::photo::bytes::Reader;

/// The tables and the restart interval that are in force.
#[derive(Default)]
pub struct Coding<'a> {
    dc_tables: [Option<Table<'a>>; 4],
    ac_tables: [Option<Table<'a>>; 4],
    pub restart_interval: usize,
}

/// The coefficients that a scan carries, in zigzag order.
#[derive(Clone, Copy)]
struct Band {
    first: u32,
    last: u32,
    /// Whether it adds a bit to values that an earlier scan began.
    refines: bool,
}

/// One of the components of a scan, as indices into the frame's components and the tables.
#[derive(Clone, Copy)]
struct Member {
    component: usize,
    dc_table: usize,
    ac_table: usize,
}

impl<'a> Coding<'a> {
    /// Takes in a segment of Huffman tables, as far as it can be read.
    pub fn define(&mut self, segment: &'a [u8]) {
        let mut reader = Reader::big_endian(segment);
        while let (Some(name), Some(counts)) = (reader.number(1), reader.take(16)) {
            let Some(symbols) = reader.take(counts.iter().map(|&count| usize::from(count)).sum()) else {
                break;
            };
            let tables = if name >> 4 & 1 == 0 { &mut self.dc_tables } else { &mut self.ac_tables };
            tables[name & 3] = Some(Table::new(counts, symbols));
        }
    }

    /// How many bytes of `data` the scan with this `header` takes. Records in `frame` what it carries.
    pub fn follow(&self, frame: &mut Frame, header: &[u8], data: &[u8]) -> Result<usize, Stop> {
        let &[_count, ref selectors @ .., first, last, approximation] = header else {
            return Err(Stop::Invalid);
        };
        let (first, last, approximation) =
            if frame.progressive { (first, last, approximation) } else { (0, 63, 0) };
        let band = Band { first: first.into(), last: last.min(63).into(), refines: approximation >> 4 > 0 };
        let mut members = Vec::<Member>::new();
        for &[id, tables] in selectors.as_chunks().0.iter().take(4) {
            // Some encoders give every component the same identifier.
            let is_next = |&index: &usize| {
                frame.components[index].id == id && members.iter().all(|taken| taken.component != index)
            };
            let component = (0..frame.components.len()).find(is_next).ok_or(Stop::Invalid)?;
            frame.components[component].seen = true;
            if approximation & 15 == 0 {
                frame.components[component].finished |= between(band.first, band.last);
            }
            let tables = usize::from(tables);
            members.push(Member { component, dc_table: tables >> 4 & 3, ac_table: tables & 3 });
        }
        match members[..] {
            [_, ..] if band.first == 0 => self.follow_units(frame, &members, band, Bits::new(data)),
            [member] => self.follow_ac_band(frame, member, band, Bits::new(data)),
            _ => Err(Stop::Invalid),
        }
    }

    /// A sequential scan, or a progressive scan of DC coefficients. Either can interleave its components.
    fn follow_units(
        &self,
        frame: &Frame,
        members: &[Member],
        band: Band,
        mut bits: Bits,
    ) -> Result<usize, Stop> {
        let sampling = |member: &Member| frame.components[member.component].sampling;
        let (units, blocks_of_unit) = match members {
            [member] => (frame.blocks(sampling(member)), vec![*member]),
            _ => {
                let blocks = members.iter().flat_map(|member| vec![*member; sampling(member).blocks()]);
                (frame.blocks(Sampling { across: 1, down: 1 }), blocks.collect())
            }
        };
        for unit in 0..units {
            if self.restarts_at(unit) {
                bits.restart()?;
            }
            for block in &blocks_of_unit {
                let size =
                    if band.refines { 1 } else { bits.symbol(defined(&self.dc_tables[block.dc_table])?)? };
                bits.take(size.min(16))?;
                if !frame.progressive {
                    sequential_block(&mut bits, defined(&self.ac_tables[block.ac_table])?)?;
                }
            }
        }
        Ok(bits.used())
    }

    /// A progressive scan of AC coefficients, which has one component.
    fn follow_ac_band(
        &self,
        frame: &mut Frame,
        member: Member,
        band: Band,
        mut bits: Bits,
    ) -> Result<usize, Stop> {
        let table = defined(&self.ac_tables[member.ac_table])?;
        let blocks = frame.blocks(frame.components[member.component].sampling);
        let component = &mut frame.components[member.component];
        component.nonzero.resize(blocks, 0);
        let mut empty_blocks = 0;
        for (block, nonzero) in component.nonzero.iter_mut().enumerate() {
            if self.restarts_at(block) {
                bits.restart()?;
                empty_blocks = 0;
            }
            progressive_block(&mut bits, table, band, nonzero, &mut empty_blocks)?;
        }
        Ok(bits.used())
    }

    fn restarts_at(&self, unit: usize) -> bool {
        unit > 0 && self.restart_interval > 0 && unit.is_multiple_of(self.restart_interval)
    }
}

fn defined<'a>(table: &'a Option<Table>) -> Result<&'a Table<'a>, Stop> {
    table.as_ref().ok_or(Stop::Invalid)
}

/// A bit for each coefficient from `first` to `last`, which is at most 63.
fn between(first: u32, last: u32) -> u64 {
    u64::MAX.checked_shl(first).unwrap_or(0) & u64::MAX >> (63 - last)
}

/// Passes over the AC coefficients of a block. A symbol is a run of zeros, then the size of a value.
fn sequential_block(bits: &mut Bits, table: &Table) -> Result<(), Stop> {
    let mut next = 1;
    while next < 64 {
        let symbol = bits.symbol(table)?;
        let (run, size) = (symbol >> 4, symbol & 15);
        if size == 0 && run < 15 {
            break;
        }
        bits.take(size)?;
        next += run + 1;
    }
    Ok(())
}

/// Passes over one block's part of a band. One symbol can say that many blocks gain no new value.
fn progressive_block(
    bits: &mut Bits,
    table: &Table,
    band: Band,
    nonzero: &mut u64,
    empty_blocks: &mut u32,
) -> Result<(), Stop> {
    // A refinement counts only zeros in its runs, and has a bit for each other value that it passes.
    let earlier = if band.refines { *nonzero } else { 0 };
    let pass = |bits: &mut Bits, first: u32, last: u32| {
        let count = (earlier & between(first, last)).count_ones();
        bits.take(count / 2).and(bits.take(count - count / 2)).map(drop)
    };
    let mut next = band.first;
    while next <= band.last && *empty_blocks == 0 {
        let symbol = bits.symbol(table)?;
        let (run, size) = (symbol >> 4, symbol & 15);
        if size == 0 && run < 15 {
            *empty_blocks = (1 << run) + bits.take(run)?;
            break;
        }
        bits.take(size)?;
        let zeros =
            (0..run).fold(!earlier & between(next, band.last), |zeros, _| zeros & zeros.wrapping_sub(1));
        let target = zeros.trailing_zeros().min(band.last);
        pass(bits, next, target)?;
        *nonzero |= u64::from(size > 0) << target;
        next = target + 1;
    }
    if *empty_blocks > 0 {
        *empty_blocks -= 1;
        pass(bits, next, band.last)?;
    }
    Ok(())
}

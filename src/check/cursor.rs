//! [`Cursor`]: a position in a text, with the block around it.

use std::io;

use super::Content;
use crate::encoding::UTF8_BOM;

const BLOCK: usize = 64 * 1024;

pub struct Cursor<'a> {
    content: &'a dyn Content,
    block: Vec<u8>,
    block_offset: u64,
    index: usize,
}

/// Space, tab, line feed, vertical tab, form feed or carriage return.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl<'a> Cursor<'a> {
    pub fn new(content: &'a dyn Content, start: u64, keeps_bom: bool) -> io::Result<Self> {
        let skips_bom = start == 0 && !keeps_bom && content.slice(0, UTF8_BOM.len())? == UTF8_BOM;
        let block_offset = if skips_bom { UTF8_BOM.len() as u64 } else { start };
        Ok(Self { content, block: Vec::new(), block_offset, index: 0 })
    }

    pub fn offset(&self) -> u64 {
        self.block_offset + self.index as u64
    }

    /// The next bytes: two at least, unless the text ends sooner.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.index + 2 > self.block.len() {
            self.block_offset = self.offset();
            self.block = self.content.slice(self.block_offset, BLOCK)?;
            self.index = 0;
        }
        Ok(&self.block[self.index..])
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    pub fn advance(&mut self, count: usize) {
        self.index += count;
    }

    #[inline]
    pub fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) -> io::Result<()> {
        while self.peek()?.is_some_and(&is_skipped) {
            self.index += self.block[self.index..].iter().take_while(|&&byte| is_skipped(byte)).count();
        }
        Ok(())
    }

    /// Replaces `piece` by the bytes up to the next one that is not wanted, or by `most` of them.
    #[inline]
    pub fn take_while(
        &mut self,
        piece: &mut Vec<u8>,
        most: usize,
        is_wanted: impl Fn(u8) -> bool,
    ) -> io::Result<()> {
        piece.clear();
        while piece.len() < most && self.peek()?.is_some_and(&is_wanted) {
            let ahead = &self.block[self.index..];
            let length = ahead.iter().take(most - piece.len()).take_while(|&&byte| is_wanted(byte)).count();
            piece.extend_from_slice(&ahead[..length]);
            self.index += length;
        }
        Ok(())
    }
}

//! Joins macOS libraries into a universal one, and verifies their signatures.

use anyhow::{Context, Result, ensure};
use object::macho::{FAT_MAGIC, LC_CODE_SIGNATURE, LinkeditDataCommand};
use object::read::macho::MachOFile64;
use object::{Endianness, LittleEndian};
use sha2::{Digest, Sha256};

/// Each architecture starts on a page of Apple silicon, which has two to this power bytes.
const ALIGNMENT: u32 = 14;
const AD_HOC: usize = 2;

pub fn universal(slices: &[Vec<u8>]) -> Result<Vec<u8>> {
    let (mut header, mut file) = (vec![FAT_MAGIC, slices.len() as u32], vec![0]);
    for slice in slices {
        let own = MachOFile64::<Endianness>::parse(&**slice)?.macho_header();
        file.resize(file.len().next_multiple_of(1 << ALIGNMENT), 0);
        let [kind, subkind] =
            [own.cputype.get(Endianness::Little).0, own.cpusubtype.get(Endianness::Little).0];
        header.extend([kind, subkind, file.len() as u32, slice.len() as u32, ALIGNMENT]);
        file.extend(slice);
    }
    let header: Vec<u8> = header.into_iter().flat_map(u32::to_be_bytes).collect();
    file[..header.len()].copy_from_slice(&header);
    Ok(file)
}

/// As the system does before it runs one architecture: the signature must hold a hash of each page before it.
pub fn verify_signature(slice: &[u8]) -> Result<()> {
    let mut commands = MachOFile64::<LittleEndian>::parse(slice)?.macho_load_commands()?.flatten();
    let command = commands.find(|command| command.cmd() == LC_CODE_SIGNATURE).context("it is not signed")?;
    let (code, signature) =
        slice.split_at(command.data::<LinkeditDataCommand<_>>()?.dataoff.get(LittleEndian) as usize);
    let word = |bytes: &[u8], index: usize| u32::from_be_bytes(bytes.as_chunks().0[index]) as usize;
    // The words are those of CS_SuperBlob and CS_CodeDirectory.
    let directory = &signature[word(signature, 4)..];
    let [flags, hashes, pages, limit, sizes] = [3, 4, 7, 8, 9].map(|index| word(directory, index));
    let wanted: Vec<u8> = code.chunks(1 << (sizes & 0xff)).flat_map(Sha256::digest).collect();
    ensure!(
        flags & AD_HOC != 0 && limit == code.len(),
        "its signature is not an ad hoc one for the whole file"
    );
    ensure!(
        directory[hashes..][..pages * Sha256::output_size()] == wanted,
        "it was changed after it was signed"
    );
    Ok(())
}

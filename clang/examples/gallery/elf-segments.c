// Looks at the start of an ELF file for its interpreter and writable code.
// packet: 02000000000102000000000288b57f454c4602010100000000000000000003003e0001000000401000000000000040000000000000000000000000000000000000004000380003000000000000000300000004000000e80000000000000000000000000000000000000000000000100000000000000010000000000000000100000000000000010000000500000000000000000000000000000000000000000000000000000084030000000000008403000000000000001000000000000001000000070000000010000000000000000000000000000000000000000000004000000000000000002000000000000000100000000000002f6c69622f6c642d36342e736f2e3200
// returns: 2022931404

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct elf_header {
  __u8 ident[16];
  __u16 type, machine;
  __u32 version;
  __u64 entry, phoff, shoff;
  __u32 flags;
  __u16 ehsize, phentsize, phnum, shentsize, shnum, shstrndx;
};

struct segment {
  __u32 type, flags;
  __u64 offset, vaddr, paddr, filesz, memsz, align;
};

struct head {
  __u8 bytes[1024];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct head);
} heads SEC(".maps");

SEC("tc")
int elf_segments(struct __sk_buff *skb) {
  __u32 zero = 0, size = skb->len - ETH_HLEN;
  struct head *h = bpf_map_lookup_elem(&heads, &zero);
  if (size > sizeof(h->bytes))
    size = sizeof(h->bytes);
  if (!h || size < sizeof(struct elf_header) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, h->bytes, size))
    return 0;

  struct elf_header *elf = (void *)h->bytes;
  if (__builtin_memcmp(elf->ident, "\177ELF\2", 5))
    return 0;
  if (elf->phoff > size ||
      elf->phnum > (size - elf->phoff) / sizeof(struct segment))
    return 1;

  struct segment *table = (void *)(h->bytes + elf->phoff);
  __u32 digest = 0;
  for (int i = 0; i < elf->phnum; i++) {
    struct segment *s = &table[i];
    if (s->type == 1 && (s->flags & 3) == 3)
      digest += s->memsz;
    if (s->type == 3 && s->offset <= size && s->filesz <= size - s->offset)
      for (__u64 j = 0; j < s->filesz; j++)
        digest = digest * 31 + h->bytes[s->offset + j];
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";

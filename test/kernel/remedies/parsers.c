// Each program is safe by an idiom of parsers. With SLACK it is not, or its
// loop may never end, and no remedy may apply.
//
// RUN: %bpf-cc -DSLACK=0 %s | kernel-run --from 6.1 --returns 7
// RUN: %bpf-cc -DSLACK=1 %s | kernel-run --kernel 6.12 --rejected .
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// Byte i of the packet is i.
#define PACKET                                                                 \
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end

unsigned one = 1;

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 4096);
} ring SEC(".maps");

// The record is held when the verifier reaches the switch's missing default.
SEC("xdp") int states(struct xdp_md *ctx) {
  PACKET;
  int *record = bpf_ringbuf_reserve(&ring, sizeof *record, 0);
  if (!record)
    return 0;
  enum { TEXT, OPENED, INSIDE, SKIPPED } state = TEXT;
  __u8 sums[8] = {};
  int count = 0;
  for (__u8 *p = data; p < end; p++)
    switch (state) {
    case TEXT:
      state = *p == 1 ? OPENED : *p == 99 ? SKIPPED : TEXT;
      break;
    case OPENED:
      count = *p > SLACK * 100 || !SLACK;
      state = INSIDE;
      break;
    case INSIDE:
      if (*p == 5 && count < 8)
        count++;
      else if (*p == 6)
        state = TEXT;
      else
        sums[count - 1] += *p;
      break;
    case SKIPPED:
      state = *p ? SKIPPED : TEXT;
    }
  *record = count;
  bpf_ringbuf_submit(record, 0);
  return sums[0];
}

SEC("xdp") int list_of_strings(struct xdp_md *ctx) {
  static const char names[11 - SLACK] SEC(".rodata.names") = "ab\0cde\0fg\0";
  int letters = 0;
  for (const char *name = names + one / 2 % 2; *name; name++)
    for (; *name; name++)
      letters++;
  return letters;
}

char text[300] = "a b c d e f g";

SEC("xdp") int copy_in_place(struct xdp_md *ctx) {
  if (text[sizeof text - 1])
    return 0;
  unsigned in = 0, out = 0;
  for (; text[in]; in++)
    if (text[in] != ' ')
      text[out++ + SLACK] = text[in];
  return out;
}

struct span {
  const __u8 *start;
  int length;
};

static struct span cut(struct span *rest, __u8 separator) {
  struct span head = {rest->start, 0};
  while (head.length < rest->length && head.start[head.length] != separator)
    head.length++;
  int used = head.length + (head.length < rest->length);
  rest->start += used;
  rest->length -= used;
  return head;
}

SEC("xdp") int span_by_value(struct xdp_md *ctx) {
  PACKET;
  struct span rest = {data, end - data}, found = {0, SLACK};
  while (rest.length) {
    struct span line = cut(&rest, 8);
    if (line.length == 8)
      found = line;
  }
  int last = 0;
  for (int i = 0; i < found.length; i++)
    last = found.start[i];
  return last;
}

struct part {
  __u8 start, length;
};

static int add_up(const __u8 *text, struct part part) {
  int sum = 0;
  for (int i = 0; i < part.length; i++)
    sum += text[part.start + i];
  return sum;
}

// Both fields are loaded at once.
SEC("xdp") int part_by_value(struct xdp_md *ctx) {
  PACKET;
  struct part parts[8];
  int count = 0;
  for (int i = 0, start = 0; i < end - data && i < 100 && count < 8; i++)
    if (data[i] % 3 == 2) {
      parts[count++] = (struct part){start, i - start + 2 * SLACK};
      start = i + 1;
    }
  return count > 1 ? add_up(data, parts[1]) : 0;
}

SEC("xdp") int length_in_bytes(struct xdp_md *ctx) {
  PACKET;
  int at = 0, size = 0, left = end - data;
  while (left - at >= 1 && size != 2) {
    int bytes = data[at++];
    if (bytes > 3 + SLACK || bytes > left - at)
      return 0;
    for (size = 0; bytes; bytes--)
      size = size << 8 | data[at++];
    if (size > left - at)
      return 0;
    at += size;
  }
  return at + size;
}

SEC("xdp") int jump_hash(struct xdp_md *ctx) {
  __u64 key = one, next = 0, bucket = 0;
  while (next < 1000) {
    bucket = next;
    key = key * 2862933555777941757 + 1;
    next = ((bucket + 1) << 31) / ((key >> (33 - SLACK)) + 1);
  }
  return bucket < 1000 * one ? 7 : 0;
}

// Only the helper has compared the offset with the length.
SEC("tc") int checked_by_a_copy(struct __sk_buff *skb) {
  __u32 at = 0, records = 5, size;
  while (!bpf_skb_load_bytes(skb, at, &size, sizeof size)) {
    at += sizeof size + SLACK;
    records += 2;
    if (size > skb->len - at)
      break;
    at += size;
  }
  return records;
}

// A word is never empty, since its first byte is known to be no separator.
SEC("xdp") int words(struct xdp_md *ctx) {
  PACKET;
  int count = 0;
  for (const char *p = (char *)data, *stop = (char *)end;; count++) {
    while (p < stop && (*p == 9 || *p == 20 || *p == 30))
      p++;
    if (p == stop)
      return count + 3;
    while (p < stop && *p != 9 && *p != 20 && *p != 30 + SLACK)
      p++;
  }
}

char LICENSE[] SEC("license") = "GPL";

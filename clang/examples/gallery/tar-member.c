// Checks a tar header and flags members that are setuid or escape the directory.
// packet: 02000000000102000000000288b5706b672f2e2e2f2e2e2f6574632f63726f6e2e642f6a6f620000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000030303034373535003030303030303000303030303030300030303030303030313735300031343536373132333435360030313136373500203000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000757374617200303000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 256003

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define BLOCK 512

enum { SETUID = 1, ESCAPES = 2, DEVICE = 4 };

struct tar_header {
  char name[100], mode[8], uid[8], gid[8], size[12], mtime[12], checksum[8];
  char type, link[100], magic[6], rest[249];
};

static long octal(const char *field, int size) {
  long value = 0;
  int i = 0;
  while (i < size && field[i] == ' ')
    i++;
  for (; i < size && field[i] && field[i] != ' '; i++) {
    if (field[i] < '0' || field[i] > '7')
      return -1;
    value = value * 8 + (field[i] - '0');
  }
  return value;
}

static bool escapes(const char *name, int size) {
  if (name[0] == '/')
    return true;
  for (int i = 0; i + 2 < size && name[i]; i++)
    if ((i == 0 || name[i - 1] == '/') && name[i] == '.' &&
        name[i + 1] == '.' && (name[i + 2] == '/' || !name[i + 2]))
      return true;
  return false;
}

SEC("xdp")
int tar_member(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct tar_header *h = data + ETH_HLEN;
  if ((void *)(h + 1) > data_end || __builtin_memcmp(h->magic, "ustar", 5))
    return 0;
  const __u8 *bytes = (void *)h;
  long sum = 0;
  for (int i = 0; i < BLOCK; i++)
    sum += bytes[i];
  for (int i = 0; i < sizeof(h->checksum); i++)
    sum += ' ' - (__u8)h->checksum[i];
  if (sum != octal(h->checksum, sizeof(h->checksum)))
    return 1;

  long mode = octal(h->mode, sizeof(h->mode)),
       size = octal(h->size, sizeof(h->size));
  if (mode < 0 || size < 0)
    return 2;
  int flags = 0;
  if (mode & 06000)
    flags |= SETUID;
  if (escapes(h->name, sizeof(h->name)))
    flags |= ESCAPES;
  if (h->type == '3' || h->type == '4')
    flags |= DEVICE;
  return (size << 8 | flags) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";

// Confines an rsync server's command line to reading below one directory.
// packet: 02000000000102000000000288b57273796e63002d2d736572766572002d2d73656e646572002d766c6f67447470727a652e694c73667843002d2d74696d656f75743d3330002e002f7372762f6261636b75702f64622f32303234002f7372762f6261636b75702f77777700
// returns: 521

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_ARGUMENTS 24

static int same(const char *a, const char *b) {
  while (*a && *a == *b)
    a++, b++;
  return *a == *b;
}

static const char *after(const char *s, const char *prefix) {
  while (*prefix)
    if (*s++ != *prefix++)
      return NULL;
  return s;
}

static int has(const char *set, char c) {
  for (; *set; set++)
    if (*set == c)
      return 1;
  return 0;
}

SEC("tc")
int rsync_server_policy(struct __sk_buff *skb) {
  char block[240];
  __u32 len = skb->len - ETH_HLEN;
  if (len > sizeof(block))
    len = sizeof(block);
  if (!len || bpf_skb_load_bytes(skb, ETH_HLEN, block, len))
    return 0;

  if (block[len - 1])
    return 1;
  __u8 argv[MAX_ARGUMENTS];
  int argc = 0;
  for (__u32 i = 0; i < len; i++) {
    if (i && block[i - 1])
      continue;
    if (argc == MAX_ARGUMENTS)
      return 1;
    argv[argc++] = i;
  }
  if (argc < 3 || !same(block, "rsync") || !same(block + argv[1], "--server") ||
      !same(block + argv[2], "--sender"))
    return 1;
  int flags = 0, paths = 0, i;
  for (i = 3; i < argc && !same(block + argv[i], "."); i++) {
    const char *arg = block + argv[i];
    if (after(arg, "--timeout=") || same(arg, "--numeric-ids"))
      continue;
    if (*arg++ != '-')
      return 1;
    // What follows an e lists capabilities, not options.
    for (; *arg && *arg != 'e'; arg++, flags++)
      if (!has("vlogDtprzcHS", *arg))
        return 1;
  }
  for (i++; i < argc; i++, paths++) {
    const char *rest = after(block + argv[i], "/srv/backup/");
    if (!rest)
      return 1;
    for (; *rest; rest++)
      if (rest[-1] == '/' && (same(rest, "..") || after(rest, "../")))
        return 1;
  }
  return paths ? paths << 8 | flags : 1;
}

char LICENSE[] SEC("license") = "GPL";

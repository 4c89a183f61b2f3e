// Scores the flags of a docker run command line by how much of the host they hand to the container.
// packet: 02000000000102000000000288b52f7573722f62696e2f646f636b65720072756e002d6974002d2d726d002d2d6e616d650070726f6265002d2d6361702d6164643d5359535f41444d494e002d2d6e6574776f726b00686f7374002d76002f6574633a2f686f73743a726f002d6500413d3100616c70696e65002d2d70726976696c6567656400
// returns: 11507

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_BLOCK 320

enum kind { PLAIN, PRIVILEGED, NAMESPACE, CAPABILITY, VOLUME, VALUE };

static const struct flag {
  char name[14];
  __u8 kind;
} flags[] = {
    {"--privileged", PRIVILEGED},
    {"--network", NAMESPACE},
    {"--pid", NAMESPACE},
    {"--ipc", NAMESPACE},
    {"--cap-add", CAPABILITY},
    {"--volume", VOLUME},
    {"-v", VOLUME},
    {"--name", VALUE},
    {"--user", VALUE},
    {"-e", VALUE},
    {"-p", VALUE},
};

// Whether the text is the word, up to its end or the stop character.
static bool matches(const char *text, const char *word, char stop) {
  while (*word && *text == *word)
    text++, word++;
  return !*word && (!*text || *text == stop);
}

static const char *next(const char *argument) {
  while (*argument++)
    ;
  return argument;
}

static enum kind classify(const char *argument) {
  for (unsigned i = 0; i < sizeof(flags) / sizeof(flags[0]); i++)
    if (matches(argument, flags[i].name, '='))
      return flags[i].kind;
  return PLAIN;
}

SEC("tc")
int container_run_flags(struct __sk_buff *skb) {
  char block[MAX_BLOCK];
  if (skb->len <= ETH_HLEN)
    return 0;
  __u32 size = skb->len - ETH_HLEN;
  if (size > sizeof(block))
    size = sizeof(block);
  if (bpf_skb_load_bytes(skb, ETH_HLEN, block, size))
    return 0;
  block[size - 1] = 0;
  const char *end = block + size, *argument = next(block);
  if (argument == end || !matches(argument, "run", 0))
    return 0;

  int score = 0, seen = 0;
  for (argument = next(argument); argument < end && *argument == '-';
       argument = next(argument)) {
    enum kind kind = classify(argument);
    seen++;
    if (kind == PRIVILEGED)
      score += 100;
    if (kind <= PRIVILEGED)
      continue;
    while (*argument && *argument != '=')
      argument++;
    if (++argument == end)
      return 1;
    if (kind == NAMESPACE && matches(argument, "host", 0))
      score += 30;
    else if (kind == CAPABILITY)
      score += matches(argument, "SYS_ADMIN", 0) || matches(argument, "ALL", 0)
                   ? 60
                   : 10;
    else if (kind == VOLUME && (matches(argument, "/", ':') ||
                                matches(argument, "/var/run/docker.sock", ':')))
      score += 100;
    else if (kind == VOLUME && matches(argument, "/etc", ':'))
      score += 25;
  }
  return score * 100 + seen;
}

char LICENSE[] SEC("license") = "GPL";

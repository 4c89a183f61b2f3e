// Expands the compressed URL in a Bluetooth beacon's advertisement.
// packet: 02000000000102000000000288b5c1d2e3f40516bd1a0201060303aafe1216aafe10eb016578616d706c65006d656e75000000000000000000000000
// returns: 7214

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define SERVICE_DATA 0x16
#define URL_FRAME 0x10

struct advertisement {
  __u8 address[6];
  __s8 rssi;
  __u8 length, data[31];
};

struct sighting {
  __s32 path_loss;
  __u32 length;
  char url[96];
};

struct address {
  __u8 bytes[6];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, struct address);
  __type(value, struct sighting);
} beacons SEC(".maps");

static const char schemes[][13] = {"http://www.", "https://www.", "http://",
                                   "https://"};
static const char endings[][7] = {".com/", ".org/", ".edu/", ".net/", ".info/",
                                  ".biz/", ".gov/", ".com",  ".org",  ".edu",
                                  ".net",  ".info", ".biz",  ".gov"};

static bool extend(struct sighting *s, const char *text, __u32 len) {
  if (s->length + len >= sizeof(s->url))
    return false;
  __builtin_memcpy(s->url + s->length, text, len);
  s->length += len;
  return true;
}

SEC("xdp")
int eddystone_url(struct xdp_md *ctx) {
  struct advertisement a;
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, &a, sizeof(a)) ||
      a.length > sizeof(a.data))
    return 0;
  for (int pos = 0; pos < a.length && a.data[pos]; pos += a.data[pos] + 1) {
    int len = a.data[pos];
    const __u8 *field = &a.data[pos + 1];
    if (pos + 1 + len > a.length)
      return 1;
    if (len < 6 || field[0] != SERVICE_DATA || field[1] != 0xaa ||
        field[2] != 0xfe || field[3] != URL_FRAME)
      continue;
    if (field[5] > 3)
      return 1;

    struct sighting s = {(__s8)field[4] - a.rssi};
    extend(&s, schemes[field[5]], __builtin_strlen(schemes[field[5]]));
    for (int i = 6; i < len; i++) {
      __u8 c = field[i];
      bool fits = c < sizeof(endings) / sizeof(endings[0])
                      ? extend(&s, endings[c], __builtin_strlen(endings[c]))
                      : extend(&s, (const char *)&field[i], 1);
      if (!fits)
        return 2;
    }
    bpf_map_update_elem(&beacons, a.address, &s, BPF_ANY);
    return s.length << 8 | (__u8)s.path_loss;
  }
  return 3;
}

char LICENSE[] SEC("license") = "GPL";

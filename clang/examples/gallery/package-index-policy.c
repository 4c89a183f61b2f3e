// Checks that the package indexes named in a process's environment use TLS and lie within the allowed domain.
// packet: 02000000000102000000000288b5484f4d453d2f6275696c64005049505f494e4445585f55524c3d68747470733a2f2f636940707970692e636f72702e6578616d706c653a383434332f73696d706c65005049505f45585452415f494e4445585f55524c3d68747470733a2f2f612e636f72702e6578616d706c652f782068747470733a2f2f636f72702e6578616d706c652f79004c414e473d4300
// returns: 3043

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define ALLOWED "corp.example"

static const char variables[][24] = {"PIP_INDEX_URL=", "PIP_EXTRA_INDEX_URL=",
                                     "NPM_CONFIG_REGISTRY=", "UV_INDEX_URL="};

static int starts_with(const char *p, const char *end, const char *prefix) {
  while (*prefix)
    if (p == end || *p++ != *prefix++)
      return 0;
  return 1;
}

static const char *find(const char *p, const char *end, char c) {
  while (p < end && *p != c)
    p++;
  return p;
}

// Returns the length of the host name, or 0 if the URL is not allowed.
static int check_url(const char *p, const char *end) {
  if (!starts_with(p, end, "https://"))
    return 0;
  const char *host = p + 8;
  for (p = host; p < end && *p != '/' && *p != '?' && *p != '#'; p++) {
    if (*p == '\\')
      return 0;
    if (*p == '@')
      host = p + 1;
  }
  end = find(host, p, ':');
  int extra = end - host - (int)(sizeof(ALLOWED) - 1);
  if (extra < 0 || (extra && host[extra - 1] != '.') ||
      !starts_with(host + extra, end, ALLOWED))
    return 0;
  return end - host;
}

SEC("xdp")
int package_index_policy(struct xdp_md *ctx) {
  const char *p = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  int urls = 0, letters = 0;
  for (p += ETH_HLEN; p < end;) {
    const char *stop = find(p, end, 0);
    if (stop == end)
      return 1;
    for (__u32 i = 0; i < sizeof(variables) / sizeof(*variables); i++) {
      if (!starts_with(p, stop, variables[i]))
        continue;
      const char *url = find(p, stop, '=');
      while (url < stop) {
        const char *after = find(++url, stop, ' ');
        if (after > url) {
          int length = check_url(url, after);
          if (!length)
            return 2;
          letters += length;
          urls++;
        }
        url = after;
      }
      break;
    }
    p = stop + 1;
  }
  return urls * 1000 + letters;
}

char LICENSE[] SEC("license") = "GPL";

// Three hashes of AWS-LC without the rest of it. Like its own bcm.c, this includes what they expect to come first.
#include "fipsmodule/service_indicator/internal.h"

#include "fipsmodule/md5/md5.c"
#include "fipsmodule/sha/sha1.c"
#include "fipsmodule/sha/sha256.c"

// Its own comes with its allocator and error queue. Nothing that is hashed here is a secret.
void OPENSSL_cleanse(void* bytes, size_t size)
{
    memset(bytes, 0, size);
}

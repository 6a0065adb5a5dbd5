#include "names/origin/rules.h"

#include "names/origin/code.h"

#define RULES(name, ...)                                                                           \
    static const struct word_rule name##_rules[] = {__VA_ARGS__};                                  \
    struct word_table origin_of_##name = WORD_TABLE(name##_rules)

/* Files and binaries */

RULES(paths,
      {ORIGIN_RUNTIME,
       "<frozen~importlib* <frozen~runpy> <frozen~zipimport> runpy.py node:internal/* "
       "internal/modules/* internal/bootstrap/* internal/process/* internal/main/* "
       "internal/runtime/* bootstrap_node.js ext:* bun:* <internal:gem_prelude> kernel_require.rb"},
      {ORIGIN_LIBRARY, "<frozen~* node:* native~* <internal:* /usr/include/* /usr/local/include/* "
                       "/usr/lib/gcc/* /usr/lib/llvm* /usr/share/* /rustc/* /rust/deps/* "
                       "library/std/* library/core/* library/alloc/* /build/glibc* sysdeps/* "
                       "../sysdeps/* external/* <attrs~* <__array_function__* chrome-extension:*"});

RULES(folders,
      {ORIGIN_LIBRARY,
       "site-packages/* site-packages\\* dist-packages/* lib/python2* lib/python3* lib64/python3* "
       "lib/pypy* Python.framework/* Python3* node_modules/* node_modules\\* bower_components/* "
       ".yarn/* vendor/* vendor\\* third_party/* third-party/* thirdparty/* 3rdparty/* _deps/* "
       ".conan* vcpkg_installed/* include/c++/* sysroot/* .cargo/* .cargo\\* cargo/registry/* "
       "cargo/git/* .rustup/* rustlib/* pkg/mod/* gems/* lib/ruby/* .julia/* share/julia/* "
       "julialang/* "
       ".nuget/* glibc-* Xcode.app/* CommandLineTools/*"});

RULES(library_folders, {ORIGIN_LIBRARY, "/lib/* /lib64/* /usr/lib/* /usr/lib64/* /usr/local/lib/* "
                                        "/usr/local/lib64/* /system/* /apex/* /vendor/* /System/* "
                                        "/opt/homebrew/* /opt/conda/* /usr/local/cuda*"});

RULES(
    binaries,
    {ORIGIN_KERNEL,
     "[kernel* kernel.kallsyms* [guest.kernel* vmlinux* unix genunix mach_kernel ntoskrnl*"},
    {ORIGIN_MEMORY, "libjemalloc* libtcmalloc* libmimalloc* libtbbmalloc* libumem* libclrgc* "
                    "libsystem_malloc* libgc.so* libscudo*"},
    {ORIGIN_RUNTIME,
     "ld-* ld.so* dyld linker64 java libjvm* libjli.* libj9* libart* app_process* node nodejs "
     "libnode* libv8* deno bun python python2* python3* libpython* pypy* libpypy* ruby ruby2* "
     "ruby3* libruby* php php7* php8* php-* libphp* opcache.so dotnet libcoreclr* coreclr* "
     "libclrjit* clrjit* libhostfxr* libhostpolicy* beam.smp libjulia* libasyncProfiler*"},
    {ORIGIN_LIBRARY,
     "[vdso] vdso [vsyscall] linux-vdso* libc.* libc-* libm.* libm-* libpthread* libdl* librt* "
     "libgcc_s* libstdc++* libc++* libsystem_* libobjc* libgomp* libomp* libssl* libcrypto* "
     "libz.* libzstd* liblz4* liblzma* libbz2* libsqlite3* libcurl* libuv* libevent* libpcre* "
     "libboost_* libprotobuf* libgrpc* libabsl_* libicu* libxml2* libglib-* libopenblas* libmkl_* "
     "libcuda* libcublas* libcudnn* libnccl* libtorch* libjava.* libnio.* libnet.* libzip.* "
     "ntdll* kernel32* KERNELBASE* ucrtbase* System.* Microsoft.*"});

/* Python */

RULES(
    python_modules,
    {ORIGIN_LIBRARY,
     "_collections_abc _compression _pydecimal _pyio _strptime _weakrefset abc argparse ast base64 "
     "bisect bz2 codecs configparser contextlib copy copyreg csv dataclasses datetime decimal "
     "difflib dis enum fnmatch fractions functools genericpath gettext glob gzip hashlib heapq "
     "hmac inspect ipaddress linecache locale lzma mimetypes ntpath numbers operator os pathlib "
     "pickle pkgutil platform posixpath pprint queue random re reprlib sched selectors shlex "
     "shutil site six socket socketserver sre_compile sre_parse ssl statistics string struct "
     "subprocess tarfile tempfile textwrap threading timeit tokenize traceback typing "
     "typing_extensions uuid warnings weakref zipfile"});

RULES(python_packages,
      {ORIGIN_LIBRARY,
       /* standard */
       "asyncio collections concurrent ctypes email encodings html http importlib json logging "
       "multiprocessing pathlib re sqlite3 unittest urllib wsgiref xml zipfile zoneinfo "
       /* widely used */
       "PIL _distutils_hack _pytest aiohttp anyio asgiref asyncpg attr boto3 botocore bs4 celery "
       "click cryptography dask dateutil ddtrace django fastapi flask gevent google grpc gunicorn "
       "h11 httpcore httpx jax jinja2 jsonschema kombu lxml markdown_it marshmallow matplotlib "
       "networkx numba numpy opentelemetry pandas pkg_resources pluggy polars psycopg psycopg2 "
       "pyarrow pydantic pygments pymongo pymysql pytest pytz redis requests rest_framework rich "
       "scipy sentry_sdk setuptools sklearn sqlalchemy starlette sympy tensorflow textual torch "
       "tornado tqdm transformers twisted urllib3 uvicorn uvloop werkzeug yaml"});

/* Go */

RULES(go_runtime_files,
      {ORIGIN_MEMORY, "arena.go malloc* mbarrier.go mbitmap* mcache.go mcentral.go "
                      "mem.go mem_* mfinal.go mfixalloc.go mgc* mheap.go mpage* "
                      "mpallocbits.go mprof.go mranges.go mspanset.go mwbbuf.go"});

RULES(
    go_names,
    {ORIGIN_MEMORY,
     "runtime.malloc* runtime.newobject runtime.newarray runtime.makeslice* runtime.growslice* "
     "runtime.rawstring* runtime.rawbyteslice runtime.gc* runtime.GC runtime.(*gc* "
     "runtime.(*mheap)* "
     "runtime.(*mcache)* runtime.(*mcentral)* runtime.(*mspan)* runtime.(*sweep* "
     "runtime.(*pageAlloc)* "
     "runtime.(*spanSet)* runtime.(*fixalloc)* runtime.(*scavenge* runtime.(*wbBuf)* runtime.scan* "
     "runtime.markroot* runtime.markBits* runtime.greyobject runtime.findObject runtime.spanOf* "
     "runtime.sweep* runtime.bgsweep runtime.bgscavenge runtime.wbBuf* runtime.wbMove "
     "runtime.wbZero "
     "runtime.bulkBarrier* runtime.heapBits* runtime.heapSetType* runtime.typePointers* "
     "runtime.nextFreeFast runtime.deduct* runtime.memclrNoHeapPointers* runtime.madvise "
     "runtime.sysAlloc* runtime.sysUsed* runtime.sysUnused* runtime.sysMap* "
     "runtime.tryDeferToSpanScan "
     "runtime.profilealloc runtime._GC gcWriteBarrier* internal/runtime/gc*"},
    {ORIGIN_RUNTIME,
     "runtime.* runtime/internal/* runtime/cgo.* internal/runtime/* internal/abi.* type:* type..* "
     "go:* aeshashbody memeqbody cmpbody indexbytebody countbody gogo gosave_systemstack_switch "
     "callRet racecall _rt0_* x_cgo_* _cgo_* crosscall*"},
    {ORIGIN_LIBRARY,
     "archive/* bufio.* bytes.* cmp.* compress/* container/* context.* crypto.* crypto/* "
     "database/sql* debug/* embed.* encoding.* encoding/* errors.* expvar.* flag.* fmt.* go/* "
     "hash.* hash/* html.* html/* image.* image/* index/suffixarray.* internal/* io.* io/* iter.* "
     "log.* log/* maps.* math.* math/* mime.* mime/* net.* net/* os.* os/* path.* path/* plugin.* "
     "reflect.* regexp.* regexp/* runtime/* slices.* sort.* strconv.* strings.* sync.* sync/* "
     "syscall.* testing.* testing/* text/* time.* unicode.* unicode/* unique.* vendor/* weak.*"});

RULES(go_io_and_net, {ORIGIN_LIBRARY, "http.* http/* url.* netip.* textproto.* rpc.* rpc/* mail.* "
                                      "smtp.* fs.* ioutil.* init.* glob.*"});

RULES(go_modules,
      {ORIGIN_LIBRARY,
       "golang.org/* google.golang.org/* cloud.google.com/* go.uber.org/* go.opentelemetry.io/* "
       "go.etcd.io/* go.mongodb.org/* gopkg.in/* gorm.io/* k8s.io/* sigs.k8s.io/* github.com/aws/* "
       "github.com/cespare/* github.com/gin-gonic/* github.com/go-chi/* github.com/go-redis/* "
       "github.com/go-sql-driver/* github.com/gogo/* github.com/golang/* github.com/google/* "
       "github.com/gorilla/* github.com/grpc-ecosystem/* github.com/jackc/* "
       "github.com/json-iterator/* "
       "github.com/klauspost/* github.com/labstack/* github.com/lib/pq* "
       "github.com/prometheus/client_golang/* github.com/redis/* github.com/rs/* "
       "github.com/sirupsen/* github.com/spf13/* github.com/valyala/*"});

/* The JVM */

RULES(
    jvm_packages,
    {ORIGIN_RUNTIME, "java.lang.invoke.* jdk.internal.reflect.* sun.reflect.* jdk.internal.vm.* "
                     "jdk.jfr.* com.oracle.svm.* org.graalvm.compiler.*"},
    {ORIGIN_MEMORY, "com.oracle.svm.core.genscavenge.*"},
    {ORIGIN_LIBRARY,
     "java.* javax.* jakarta.* jdk.* sun.* com.sun.* kotlin.* kotlinx.* scala.* clojure.* groovy.* "
     "android.* androidx.* com.android.* dalvik.* akka.* cats.* zio.* ch.qos.* com.amazonaws.* "
     "com.datastax.* com.esotericsoftware.* com.fasterxml.* com.github.benmanes.* com.google.* "
     "com.mongodb.* com.mysql.* com.squareup.* com.typesafe.* com.zaxxer.* datadog.* com.datadog.* "
     "com.intellij.rt.* io.pyroscope.* net.jpountz.* org.scalacheck.* org.scalatest.* sbt.* "
     "io.dropwizard.* io.grpc.* io.ktor.* io.lettuce.* io.micrometer.* io.micronaut.* io.netty.* "
     "io.opentelemetry.* io.prometheus.* io.quarkus.* io.reactivex.* io.undertow.* io.vertx.* "
     "net.bytebuddy.* net.sf.* okhttp3.* okio.* one.profiler.* oracle.* org.apache.* org.aspectj.* "
     "org.bouncycastle.* org.codehaus.* org.eclipse.* org.glassfish.* org.gradle.* org.h2.* "
     "org.hibernate.* org.jboss.* org.jetbrains.* org.jooq.* org.json.* org.junit.* org.mockito.* "
     "org.mozilla.* org.objectweb.* org.openjdk.* org.postgresql.* org.rocksdb.* org.slf4j.* "
     "org.springframework.* org.vertx.* org.xerial.* org.yaml.* reactor.* redis.clients.* "
     "retrofit2.* software.amazon.*"});

RULES(
    collectors,
    {ORIGIN_MEMORY,
     /* HotSpot and ART */
     "G1* PS* ParCompact* ParMarkBitMap* ParallelScavenge* ParNew* DefNew* CMS* Shenandoah* ZMark* "
     "ZRelocate* ZHeap* ZPage* ZBarrier* ZDriver* ZWorker* MarkSweep* MarkFromRoots* CardTable* "
     "GCTask* GangWorker* WorkerThread::* StealTask* StealMarkingTask* ScavengeRootsTask* "
     "OldToYoungRootsTask* ParallelTaskTerminator* TaskTerminator* OopOopIterate* MemAllocator* "
     "ObjAllocator* CollectedHeap* ThreadLocalAllocBuffer* ReferenceProcessor* HeapRegion* "
     "OptoRuntime::new_* InstanceKlass::oop_* InstanceKlass::allocate* art::gc::* "
     /* CPython, Ruby, PHP, Julia and .NET */
     "gc_* visit_decref visit_reachable deduce_unreachable subtract_refs move_unreachable "
     "objspace_* newobj_* _emalloc* _efree* _erealloc* jl_gc_* ijl_gc_*"});

RULES(collections,
      {ORIGIN_MEMORY,
       "runtime.gcBgMark* runtime.gcAssistAlloc* runtime.gcDrain* runtime.gcMark* runtime.gcStart* "
       "runtime.GC runtime._GC "
       "runtime.markroot* runtime.scanobject runtime.bgsweep runtime.bgscavenge runtime.sweepone "
       "runtime.(*sweepLocked)* "
       "runtime.wbBufFlush* runtime.gcWriteBarrier* gcWriteBarrier* runtime.bulkBarrierPreWrite* "
       "(garbage~collector) (garbage~collection) Garbage~Collection (marking) (sweeping) :GC: [gc] "
       "GC_active "
       "v8::internal::Heap::Collect* v8::internal::Scaveng* v8::internal::MarkCompact* "
       "v8::internal::Sweeper* "
       "v8::internal::ConcurrentMarking* v8::internal::IncrementalMarking* v8::internal::MinorM* "
       "G1Par* G1Concurrent* G1CM* G1Evac* G1Young* G1Full* G1RemSet* G1Scan* GCTask* GangWorker* "
       "WorkerThread::* "
       "PSScavenge* PSParallelCompact* PSPromotion* ParCompact* DefNewGeneration::collect* "
       "MarkSweep* ZMark* ZRelocate* "
       "ZDriver* ZWorker* ShenandoahControl* ShenandoahConcurrent* art::gc::collector* "
       "gc_collect* _PyGC_Collect* gc_start gc_marks* gc_sweep* gc_rest zend_gc_collect* "
       "ijl_gc_collect jl_gc_collect "
       "WKS::GCHeap::GarbageCollect* WKS::gc_heap::garbage_collect* WKS::gc_heap::gc1 "
       "WKS::gc_heap::bgc_* "
       "SVR::gc_heap::gc_thread* SVR::gc_heap::bgc_*"});

RULES(interruptions, {ORIGIN_RUNTIME, "runtime.asyncPreempt*"},
      {ORIGIN_KERNEL,
       "asm_sysvec_* asm_common_interrupt* apic_timer_interrupt* ret_from_intr* el0t_64_irq*"});

/* Native code */

RULES(
    roles,
    {ORIGIN_MEMORY,
     "malloc calloc realloc reallocarray free cfree memalign aligned_alloc posix_memalign "
     "malloc_consolidate malloc_trim _int_malloc _int_free* _int_realloc _int_memalign sysmalloc* "
     "unlink_chunk tcache_* systrim munmap_chunk __libc_malloc __libc_calloc __libc_realloc "
     "__libc_free operator~new* operator~delete* je_* _rjem_* mallocx sdallocx tc_malloc* tc_free* "
     "tc_new* tc_delete* tcmalloc::* mi_malloc* mi_free* mi_heap_* _mi_* scudo::* "
     "__rust_alloc* __rust_dealloc __rust_realloc __rdl_* __rustc::__rust_alloc* "
     "__rustc::__rust_dealloc __rustc::__rust_realloc __rustc::__rdl_* alloc::alloc::* "
     "std::sys::alloc::* _PyObject_Malloc _PyObject_Free _PyObject_Realloc PyObject_Malloc "
     "PyObject_Free PyMem_* _PyMem_* pymalloc_* _PyObject_GC_* PyObject_GC_* _PyGC_* gc_collect* "
     "rb_gc* ruby_xmalloc* ruby_xfree zend_mm_* zend_gc_* WKS::* SVR::* JIT_New* "
     "v8::internal::Heap::* v8::internal::Scaveng* v8::internal::MarkCompact* "
     "v8::internal::Sweeper* "
     "v8::internal::ConcurrentMarking* v8::internal::IncrementalMarking* v8::internal::Marking* "
     "v8::internal::MinorM* v8::internal::HeapAllocator* v8::internal::Factory* "
     "(garbage~collector) (garbage~collection) Garbage~Collection (marking) (sweeping) :GC: "
     "[gc] GC_active"},
    {ORIGIN_RUNTIME,
     "_start __libc_start* start_main* start_call_main start_thread clone clone3 __clone* "
     "thread_start _pthread_start _thrp_setup _lwp_start __restore_rt _dl_* _Unwind_* __cxa_* "
     "__gxx_personality* std::rt::* std::panicking::* std::sys::backtrace::* "
     "std::sys_common::backtrace::* Interpreter call_stub itable~stub vtable~stub I2C/C2I* "
     "StubRoutines* no_Java_frame unknown_Java not_walkable* thread_native_entry java_start* "
     "thread_entry SpinPause vtable~chunks JVM_* "
     "jni_* v8::* node::* Builtins_* Builtin:* Stub:* BytecodeHandler:* Handler:* LoadIC:* "
     "StoreIC:* "
     "KeyedLoadIC:* KeyedStoreIC:* CallIC:* (program) (idle) (root) _PyEval_* PyEval_* Py_RunMain "
     "Py_BytesMain pymain_* vm_exec* rb_vm_* execute_ex zend_* ZEND_* art::*"});

RULES(
    namespaces,
    {ORIGIN_LIBRARY,
     /* C++ */
     "uv_* RegExp:* std::* __gnu_cxx::* __cxxabiv1::* absl::* asio::* boost::* Eigen::* fmt::* "
     "folly::* "
     "google::* grpc::* grpc_core::* nlohmann::* rapidjson::* re2::* simdjson::* spdlog::* tbb::* "
     "testing::* benchmark::* "
     /* Rust */
     "core::* alloc::* hashbrown::* test::* actix* anyhow::* axum::* backtrace::* bytes::* "
     "chrono::* "
     "criterion::* crossbeam* futures* h2::* http::* hyper::* hyper_util::* indexmap::* "
     "itertools::* "
     "memchr::* mio::* parking_lot* pprof::* prost::* rand::* rand_* rayon::* rayon_core::* "
     "regex::* "
     "regex_automata::* reqwest::* ring::* rustls::* serde::* serde_json::* smallvec::* sqlx* "
     "tokio::* tokio_util::* tonic::* tower::* tracing::* tracing_core::* tracing_subscriber::* "
     /* .NET */
     "System.* System~* Microsoft.* Internal.* Interop* Azure.* Amazon.* AutoMapper.* Dapper.* "
     "Datadog.* "
     "Google.* Grpc.* MediatR.* Newtonsoft.* Npgsql.* Polly.* Serilog.* StackExchange.* "
     /* PHP and Ruby */
     "Composer\\* Doctrine\\* GuzzleHttp\\* Illuminate\\* Laminas\\* Monolog\\* Psr\\* Symfony\\* "
     "Twig\\* PDO::* PDOStatement::* ActionController::* ActionDispatch::* ActionView::* "
     "ActiveModel::* ActiveRecord::* ActiveSupport::* Puma::* Rack::* Sidekiq::* Array#* "
     "Enumerable#* Hash#* Integer#* Kernel#* Range#* String#*"});

RULES(bare_names,
      {ORIGIN_RUNTIME, "java node python python2* python3* ruby php-fpm* dotnet swapper* _Py* Py_* "
                       "PyObject_* PyRun_* rb_*"},
      {ORIGIN_LIBRARY,
       "[l]~* __* _IO_* pthread_* memchr memcmp memcpy memmove memset bcmp bzero strcmp strncmp "
       "strlen "
       "strchr strrchr strstr strcpy strncpy strdup strtod strtol qsort qsort_r msort_with_tmp "
       "printf "
       "fprintf sprintf snprintf vfprintf vsnprintf fread fwrite fflush fgets fopen fclose "
       "clock_gettime gettimeofday nanosleep clock_nanosleep epoll_wait epoll_pwait syscall mmap "
       "munmap madvise sqlite3* deflate* inflate* ZSTD_* LZ4_* SSL_* EVP_*"});

RULES(threads, {ORIGIN_RUNTIME, "thread~(* Thread~(* process~0* process~1* process~2* process~3* "
                                "process~4* process~5* process~6* process~7* process~8* process~9* "
                                "[p]~* [t]~* Process64~* Process32~* (Non-Activities) Threads"});

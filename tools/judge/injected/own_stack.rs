//! Runs `main` on a thread with the judge's stack. `cp-judge debug --into` compiles this on the user's
//! machine and links it into the debug build, with `--wrap=main`. It is no part of any bundle.
//!
//! On Linux the stack of the first thread is set by whoever starts the program, and an editor's
//! debugger gives it 8 MiB. A thread of our own can have any size. This runs before std is set up,
//! so it has to ask the C library.

#![no_std]
#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use core::ffi::{c_char, c_int, c_void};
use core::ptr::{addr_of_mut, null_mut};

/// `cp-judge` puts the problem's own size here.
const STACK_BYTES: usize = 256 << 20;

/// Room for a `pthread_attr_t`, which has at most 64 bytes.
type Attributes = [u64; 16];
type Body = extern "C" fn(*mut c_void) -> *mut c_void;

unsafe extern "C" {
    fn __real_main(count: c_int, arguments: *const *const c_char) -> c_int;
    fn pthread_attr_init(attributes: *mut Attributes) -> c_int;
    fn pthread_attr_setstacksize(attributes: *mut Attributes, bytes: usize) -> c_int;
    fn pthread_create(
        thread: *mut usize,
        attributes: *const Attributes,
        body: Body,
        call: *mut c_void,
    ) -> c_int;
    fn pthread_join(thread: usize, result: *mut *mut c_void) -> c_int;
}

struct Call {
    count: c_int,
    arguments: *const *const c_char,
    status: c_int,
}

extern "C" fn make(call: *mut c_void) -> *mut c_void {
    // SAFETY: it is the `Call` of `__wrap_main`, which leaves it alone until we have returned. Its
    // arguments are those that the C library had for `main`.
    unsafe {
        let call = &mut *call.cast::<Call>();
        call.status = __real_main(call.count, call.arguments);
    }
    null_mut()
}

#[unsafe(no_mangle)]
extern "C" fn __wrap_main(count: c_int, arguments: *const *const c_char) -> c_int {
    let (mut attributes, mut thread, mut call) = ([0; 16], 0, Call { count, arguments, status: 1 });
    let pointer = addr_of_mut!(call).cast();
    // SAFETY: each pointer is to a local that is large enough, and that outlives the thread.
    unsafe {
        pthread_attr_init(&mut attributes);
        pthread_attr_setstacksize(&mut attributes, STACK_BYTES);
        if pthread_create(&mut thread, &attributes, make, pointer) == 0 {
            pthread_join(thread, null_mut());
        } else {
            make(pointer);
        }
    }
    call.status
}

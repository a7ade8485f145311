//! The console on Windows. This is a console program, so that shells wait for a command and show what it prints.
//!
//! A double-click gives such a program a console window. From Windows 11 24H2 on, `packaging/wavewright.manifest`
//! declines it; before that, it is closed here.

use std::io::{IsTerminal, stderr, stdin, stdout};
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};

/// Closes a console that was opened for us alone, and says whether standard error now leads nowhere. A console that a
/// shell shares is kept, and so are redirected streams.
pub fn leave() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the buffer is as long as it is said to be.
    if unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) } == 1 {
        close();
    }
    stderr().as_raw_handle().is_null()
}

fn close() {
    let streams = [
        (STD_INPUT_HANDLE, stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, stdout().is_terminal()),
        (STD_ERROR_HANDLE, stderr().is_terminal()),
    ];
    // SAFETY: no other thread is using the streams yet, and the standard library takes a null handle for no stream.
    unsafe {
        FreeConsole();
        // The number of a closed handle may be given to a file, which a message would then be written into.
        for (stream, _) in streams.into_iter().filter(|&(_, was_the_console)| was_the_console) {
            SetStdHandle(stream, std::ptr::null_mut());
        }
    }
}

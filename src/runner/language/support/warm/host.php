<?php
// PHP runs this file before the bot's script. It forks for each call, and each child returns from it, so that PHP itself
// then runs the script. docs/design.md has the lines that pass on descriptor 3.
(static function (): void {
    $control = fopen('php://fd/3', 'r+');
    if (!function_exists('pcntl_fork')) {
        fwrite($control, "cold this PHP lacks the pcntl extension\n");
        exit(1);
    }
    $path = realpath($_SERVER['argv'][0]);
    $identity = static function () use ($path): ?array {
        clearstatcache();
        $about = @stat($path);
        return $about ? [$about['dev'], $about['ino']] : null;
    };
    $original = $identity();
    // PHP has opened the script already. All children share its position, so each must find it at the start.
    $script = null;
    for ($number = 4; $number < 16 && !$script; $number++) {
        $file = @fopen("php://fd/$number", 'r');
        $about = $file ? fstat($file) : null;
        $script = $about && [$about['dev'], $about['ino']] === $original ? $file : null;
    }
    if (!$script) {
        exit(1);
    }
    $start = ftell($script);

    // Taking the engine apart costs more than most calls. This stream is the last that PHP closes, after the script's hooks,
    // destructors and files. If the status can only be 0 by then, the child ends at once, by a signal that stands for 0.
    $closer = new class {
        const DONE = 63;
        /** What could set another status, or run more code later. */
        const DOUBTFUL = '/\b(?:(?:exit|die)(?!\s*(?:;|\(\s*(?:0|\'[^\'\\\\]*\'|"[^"\\\\]*")?\s*\)))|eval|set_exception_handler|FFI)\b/i';
        public static $stream;
        /** The files that were included when the script ended, unless one of them is doubtful. */
        public static $plain;
        public $context;

        /** A hook of its own, since extensions such as PCRE are gone by the time that streams are closed. */
        public static function read_script(): void
        {
            foreach (array_diff(get_included_files(), [__FILE__]) as $file) {
                if (!is_readable($file) || preg_match(self::DOUBTFUL, (string) file_get_contents($file)) !== 0) {
                    return;
                }
            }
            self::$plain = get_included_files();
        }

        public function stream_open(): bool
        {
            return true;
        }

        public function stream_close(): void
        {
            $isFatal = (error_get_last()['type'] ?? 0) & ~(E_WARNING | E_NOTICE | E_DEPRECATED);
            if (!$isFatal && self::$plain === get_included_files() && function_exists('posix_kill')) {
                posix_kill(getmypid(), self::DONE);
            }
        }
    };
    preg_match($closer::DOUBTFUL, '');
    stream_wrapper_register('closer', get_class($closer));
    error_clear_last();
    pcntl_sigprocmask(SIG_BLOCK, [SIGCHLD]);
    fwrite($control, "ready 2\n");
    $child = 0;
    while ($call = fgets($control)) {
        if ($child) {
            pcntl_waitpid($child, $status);
        }
        fseek($script, 0, SEEK_END);
        fseek($script, $start);
        $child = pcntl_fork();
        if ($child < 0) {
            exit(1);
        }
        if ($child === 0) {
            pcntl_sigprocmask(SIG_UNBLOCK, [SIGCHLD]);
            $closer::$stream = fopen('closer://', 'r');
            stream_wrapper_unregister('closer');
            register_shutdown_function([$closer, 'read_script']);
            [$word, $variable] = explode(' ', rtrim($call));
            [$name, $value] = explode('=', $variable);
            putenv($variable);
            $_SERVER[$name] = $value;
            $_SERVER['argv'][] = $GLOBALS['argv'][] = $word;
            $_SERVER['argc'] = ++$GLOBALS['argc'];
            $_SERVER['REQUEST_TIME'] = (int) $_SERVER['REQUEST_TIME_FLOAT'] = microtime(true);
            return;
        }
        // Left unreaped, the child keeps its CPU time for the supervisor to read.
        do {
            $signal = @pcntl_sigwaitinfo([SIGCHLD], $ended);
        } while ($signal !== SIGCHLD || $ended['code'] > CLD_DUMPED);
        if ($identity() !== $original) {
            fwrite($control, "cold it replaces its own script\n");
        }
        $status = $ended['code'] === CLD_EXITED ? $ended['status'] : -$ended['status'];
        fwrite($control, ($status === -$closer::DONE ? 0 : $status) . "\n");
    }
    exit(0);
})();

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
        fwrite($control, ($ended['code'] === CLD_EXITED ? $ended['status'] : -$ended['status']) . "\n");
    }
    exit(0);
})();

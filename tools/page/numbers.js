// Numbers with their units, digit for digit as opal/text/units.c writes them.

function withDecimals(value, decimals) {
    // printf rounds an exact tie to the even digit, where toFixed rounds it up.
    const isTie = Math.abs(value * 2 ** (decimals + 1)) % 2 === 1;
    return (isTie ? 2 * Math.round(value * 10 ** decimals / 2) / 10 ** decimals : value).toFixed(decimals);
}

function threeDigits(value) {
    return withDecimals(value, [99.95, 9.995, 0].findIndex(from => Math.abs(value) >= from));
}

const writers = {
    text: String,
    count: String,
    seconds(value) {
        let step = 0;
        for (; Math.abs(value) < 0.9995 && step < 3; step++) {
            value *= 1000;
        }
        return value === 0 ? '0' : threeDigits(value) + [' s', ' ms', ' us', ' ns'][step];
    },
    bytes(value) {
        let step = 0;
        for (; value >= 1024 && step < 5; step++) {
            value /= 1024;
        }
        return (Number.isInteger(value) ? value : threeDigits(value)) + [' B', ' KiB', ' MiB', ' GiB', ' TiB', ' PiB'][step];
    },
    hertz: value => value >= 1e9 ? withDecimals(value / 1e9, 3) + ' GHz' : withDecimals(value / 1e6, 1) + ' MHz',
    share: value => withDecimals(value * 100, 1) + '%',
    plain: value => withDecimals(value, 3),
    rate: threeDigits,
    // Only in charts:
    ratio: value => threeDigits(value) + 'x',
    bandwidth: value => threeDigits(value) + ' MB/s',
};

function readable(value, unit) {
    if (typeof value === 'string') {
        return value;
    }
    if (!Number.isFinite(value)) {
        return unit === 'text' ? '' : '-';
    }
    return writers[unit](value);
}

// For an axis: "1 ms", not "1.00 ms".
const tickText = (value, unit) => readable(value, unit).replace(/\.(\d*?)0*(?!\d)/, (_, digits) => digits && '.' + digits);

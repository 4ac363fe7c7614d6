-- A string holds a private key, or a token in the format of AWS, GitHub, Slack or Stripe.
--
-- scope: file

SELECT file, line, col, CONCAT('A string in ', scope, ' holds a credential. Revoke it, and read its successor from the environment.') AS message
FROM literals
WHERE CHAR_LENGTH(value) >= 20 AND value NOT LIKE '%EXAMPLE%'
  AND regex_find(value, 'AKIA[0-9A-Z]{16}|gh[pousr]_[0-9A-Za-z]{36}|xox[bp]-[0-9]{8,}-|sk_live_[0-9A-Za-z]{24}|PRIVATE KEY-----[[:space:]]+[0-9A-Za-z+/]{40}') IS NOT NULL

-- Forms that the generator does not write, on its tables. Each must give MySQL's rows.
select cast(1e15 as char), concat(1.5e0), concat(1e-7), concat(123456789012345678e0), 1e0/3
select hex(-1), hex(2.5), bin(-1), oct(8), conv('ff',16,2), unhex('61'), ord('é'), bit_length('é'), bit_count(7), char(97 using utf8mb4), crc32('a')
select md5('é'), sha1('a'), sha2('a',256), to_base64('é'), from_base64('w6k='), soundex('Robert'), space(2), format(1234.567,2), format(0.5,0)
select mod(-7,3), -7 div 2, 7.5 % 2, 7.5 div 2, '3'+1, '1e2'+0, 'a'*2, 1 << 3, ~0, 5 | 2, -5 >> 60, true+true, - -1, !0, not 1 = 2, ! 1 = 2
select 18446744073709551615, -9223372036854775808, 18446744073709551615+0, cast(-1 as unsigned), cast(18446744073709551615 as signed), cast('18446744073709551615' as unsigned)
select round(2.5e0), round(2.5), round(-2.5), round(1234,-2), round('2.567',2), truncate(-1.99,1), floor(-0.5), ceil(-0.5), ceil(0.001), floor('1.5'), abs('-2'), abs(-2.50)
select regexp_like('Abc','^a'), regexp_like('Abc','^a','i'), regexp_replace('abab','a','x'), regexp_replace('abab','(a)(b)','$2$1'), regexp_substr('ab12','[0-9]+'), regexp_instr('éab','b'), 'A' collate utf8mb4_0900_ai_ci regexp 'a'
select regexp_replace('abab','a','x',2), regexp_replace('abab','a','x',1,2), regexp_substr('a1b2','[0-9]',1,2), regexp_substr('a','b'), regexp_instr('abab','a',2), regexp_instr('abab','b',1,1,1), regexp_like(null,'a'), regexp_replace('',  'x*', 'y')
select id, regexp_substr(w,'[a-z]+'), regexp_instr(w,'b'), regexp_replace(w,'.$','!'), s regexp concat('^', w,'x?') from c
select timestampdiff(day,'2020-01-01','2020-02-01'), from_unixtime(0) is null, extract(month from '2020-03-01'), last_day('2020-02-03'), dayofweek('2020-01-01'), cast('2020-01-02' as date) = '2020-01-02', cast('2020-01-02 01:02:03' as datetime) > '2020-01-02'
select json_quote('a"é'), json_unquote('"a\\u00e9"'), json_unquote('abc'), json_valid(null), json_valid('{'), json_depth('[]'), json_depth('{}'), json_pretty('[1]'), json_array(), json_object(), json_array(1.50, true, 1=1, null)
select json_array_append('[1]','$',2), json_array_append('{"a":1}','$.a',2), json_array_insert('[1]','$[0]',2), json_set('{}','$.a',true), json_set('{}','$.a.b',1), json_set('[1]','$[5]',1), json_replace('1','$[0]',2)
select json_value('{"a":"x"}','$.a'), json_value('{"a":1}','$.a'), json_value('{"a":1}','$.b'), json_value('{"a":null}','$.a')
select id, doc->'$.a', doc->>'$.b', doc->'$.a' = 1, doc->'$.b' = 'x', doc->>'$.a' = 1, doc->'$.a' + 1, doc->'$.a' is null, doc->'$.a' = true, doc->'$.a' in (1,2), doc->'$.a' > 0 from c
select id from c where doc->'$.a'
select doc->'$.a', count(*) from c group by 1
select distinct doc from c
select k, json_objectagg(id, s), bit_or(n), bit_and(n), bit_xor(n), std(n), var_samp(n), variance(n), stddev_samp(n) from c group by k
select json_objectagg(id, s), bit_or(n), bit_and(n), std(n), var_samp(n), sum(n), json_arrayagg(n), group_concat(s) from c where id < 0
select id, std(n) over (order by id), json_arrayagg(n) over (order by id rows 1 preceding), bit_or(k) over (order by id), var_samp(n) over (order by id) from c
select sum(w), avg(w), sum(doc->'$.a'), sum(flag), max(flag), sum(n*1e0) from c
select id from c where id in ((select id from a))
select id from c where (id) in ((1),(2))
select * from a natural join (select k, id as z from b) b
select * from a natural left join b
select * from a right join b using (k, s)
select * from a join b using (k) join c using (k)
select k, a.k, b.k from a right join b using (k)
select a.id, b.id, c.id from a, b left join c on c.id = b.k where a.id = b.id
select a.id, b.id, c.id from a join b left join c on c.id = b.k and c.id = a.id
select a.id, b.id, c.id from a left join b join c on c.id = b.k on a.id = b.id
select a.id, b.id, c.id from a cross join b right join c on c.id = b.k and a.id=1
select a.id, b.id, c.id from a straight_join b on a.id = b.id right join c on c.id = b.k
select k, (select max(c.n) + a.id from a where a.id = 1) from c group by k
select k from c group by k having exists (select 1 from a where a.id = max(c.id))
select (select max(c.n)) from c
select k as n, count(*) from c group by k order by n
select k + 1 as z, count(*) from c group by z having z > 2
select id as k from c having k > 3
select k, sum(s='a'), sum(s='A') from c group by k
select id, sum(id) over w, rank() over (w2 order by id) from c window w as (order by id desc), w2 as (partition by k)
select id, 1 + sum(id) over (order by id) from c order by row_number() over (order by id desc) limit 3
select 1 union select 'a' union select 1.5
select 1 union select 1.0 union select 1e0
select null union select 1 union select true
select 'a' 'b', "x""y", 'a\0b' = 'a', x'61' = 'a', 0x61 + 0, b'11' + 0, _utf8mb4'é', binary 'a' = 'A', length(binary 'é'), left(binary 'éa', 2) = 'é', .5, 1., 1e0
select 'ß' collate utf8mb4_0900_ai_ci = 'ss', 'æ' collate utf8mb4_0900_ai_ci = 'ae', 'a ' collate utf8mb4_bin = 'a', 'a' collate utf8mb4_unicode_ci = 'Á', upper('ß')
select * from (values row(1,'a'), row(2.5,null)) t
select * from (select 1, 2) t(x, y)
select * from json_table('[{"a":[1,2],"b":[3]},{"a":[]}]','$[*]' columns(o for ordinality, nested path '$.a[*]' columns(x int path '$', p for ordinality), nested path '$.b[*]' columns(y int path '$'))) t
select * from json_table('["x", 1.6, "2", true, null, [1], "abcdef"]','$[*]' columns(i int path '$', s varchar(3) path '$', d decimal(4,1) path '$', t text path '$', z int path '$.q' default '7' on empty, j json path '$.q')) t
with recursive n(i) as (select 1 union all select i+1 from n limit 5) select * from n
with recursive n(i) as (select 1 union all select i+1 from n where i<3) select a.i, (select count(*) from n b where b.i<a.i) from n a
with x as (select id from a) select (with y as (select id from x where id < c.id) select count(*) from y) from c
with a as (select id+10 id from a) select * from a
select id, (id, k) = (select id, k from a where id = 1), exists(select 1 limit 0) from c
select trim('  a '), ltrim('\ta'), substring('abc' from 2 for 1), substr('abc',0), mid('abc',2,5), locate('','abc',4), locate('','abc',5), replace('aAa','a',''), concat_ws(null,'a'), left('abc',1.5), left('abc','2x'), ascii('é')
select cast('1.9' as signed), cast('abc' as decimal(4,1)), cast(1000 as decimal(3,1)), cast('abc' as char(2)), cast(1.5 as unsigned), cast(true as json), cast(1.5e0 as signed), cast(2.5e0 as signed), convert('1', signed), cast(1 as float), cast('12' as binary) = 12
select count(*) from c group by 1+1
select id, count(*) from c group by id, k
select k, any_value(k), max(id) from c group by k order by max(id) desc limit 2
select count(distinct k, n), count(all k), sum(distinct n), group_concat(distinct k order by 1 desc separator '') from c
select id, ntile(20) over (order by id), lag(id, 2, -1) over (order by id), percent_rank() over (), cume_dist() over () from c
select 1 from dual where 1
select a.id from a where a.id = 1 limit 18446744073709551615 offset 0
select 'a%' like 'a|%' escape '|', 12 like '1_', 'é' like '_', 'a\\' like 'a\\', 'a' like 'a' escape '', 'a\nb' like 'a%b', 1 || 0, 1 && 0, 1--1
select json_value('{"a":"x"}','$.a'), make_set(5,'a',null,'c'), export_set(5,'y','n',',',4), isnull(null), pow(2,10), sqrt(-1), log(2,8)
select date_add('2020-01-31', interval 1 month), '2020-01-01' + interval 1 day, datediff('2020-03-01','2020-02-01')
select 1 in ('1a', 2), 1 between 0 and 2 and 0, 1 = 1 is null, 1 + 1 is null, 1 or 0 and 0, 1 xor 1 and 0, 2 * 3 % 4, 1 | 2 & 4, 2 + 3 << 1
select (14620 / 9432456) / (24250 / 9432456), 1/3*3, 1/3 = 0.3333, greatest(1,'10',9), nullif('a',0), if('a',1,2), ifnull(1,'a')

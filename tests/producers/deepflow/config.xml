<!-- A ClickHouse for tests: on loopback only, with its data in the current folder.
     Replace HTTP_PORT and HTTPS_PORT, and put cert.pem and key.pem beside it. -->
<yandex>
    <logger><level>warning</level><console>1</console></logger>
    <listen_host>127.0.0.1</listen_host>
    <http_port>HTTP_PORT</http_port>
    <https_port>HTTPS_PORT</https_port>
    <openSSL>
        <server>
            <certificateFile>cert.pem</certificateFile>
            <privateKeyFile>key.pem</privateKeyFile>
            <verificationMode>none</verificationMode>
        </server>
    </openSSL>
    <path>./</path>
    <mark_cache_size>5368709120</mark_cache_size>
    <timezone>Asia/Shanghai</timezone>
    <users_config>config.xml</users_config>
    <profiles>
        <default/>
        <reader><readonly>1</readonly></reader>
        <!-- Grouping on disk yields the result in pieces, so the limit strikes in mid-reply. -->
        <limited>
            <max_result_rows>150000</max_result_rows>
            <group_by_two_level_threshold>1</group_by_two_level_threshold>
            <max_bytes_before_external_group_by>1</max_bytes_before_external_group_by>
        </limited>
    </profiles>
    <quotas><default/></quotas>
    <users>
        <default>
            <password/><profile>default</profile>
            <quota>default</quota><networks><ip>127.0.0.1</ip></networks>
        </default>
        <reader>
            <password>open: sesame</password><profile>reader</profile>
            <quota>default</quota><networks><ip>127.0.0.1</ip></networks>
        </reader>
        <limited>
            <password/><profile>limited</profile>
            <quota>default</quota><networks><ip>127.0.0.1</ip></networks>
        </limited>
    </users>
</yandex>
